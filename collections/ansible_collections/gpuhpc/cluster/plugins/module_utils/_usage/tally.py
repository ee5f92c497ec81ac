"""Adds up what one job has done with one GPU, in bounded space."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import zip_longest

from .._gpu.gpu_load import Load, Sensors

FIRST_STEP_SECONDS = 2
MOST_STEPS = 64


@dataclass
class Tally:
    uuid: str
    label: str
    gpu_type: str
    memory_mib: int | None
    # Through shards. Only the job's own processes then count.
    is_shared: bool = False
    # The length of its present idle stretch.
    idle_seconds: float = 0
    peak_mib: int | None = None
    joules: float | None = None
    last_millijoules: int | None = None
    peak_celsius: int | None = None
    step_seconds: int = FIRST_STEP_SECONDS
    # For each step from the job's start: the seconds in which kernels ran, and those that were measured.
    steps: list[list[float]] = field(default_factory=list)

    @property
    def used_seconds(self) -> float:
        return sum(used for used, _known in self.steps)

    @property
    def known_seconds(self) -> float:
        return sum(known for _used, known in self.steps)

    def step_at(self, age: float) -> list[float]:
        while age >= self.step_seconds * MOST_STEPS:
            pairs = zip_longest(self.steps[::2], self.steps[1::2], fillvalue=[0.0, 0.0])
            self.steps = [[first[0] + second[0], first[1] + second[1]] for first, second in pairs]
            self.step_seconds *= 2
        number = int(age // self.step_seconds)
        self.steps += [[0.0, 0.0] for _missing in range(number + 1 - len(self.steps))]
        return self.steps[number]

    def add(self, load: Load, age: float, seconds: float, is_gpu_busy: bool = False) -> None:
        """A sample at that age of the job, which stands for the seconds before it. None stand for a gap."""
        if load.used_mib is not None:
            self.peak_mib = max(self.peak_mib or 0, load.used_mib)
        # NVML can credit all work on a shared GPU to one of its busy processes, so a job's own 0 proves nothing.
        is_idle = load.percent == 0 and not is_gpu_busy
        self.idle_seconds = self.idle_seconds + seconds if is_idle and seconds else 0
        if load.percent is not None:
            step = self.step_at(max(age, 0))
            step[:] = round(step[0] + seconds * load.percent / 100, 3), round(step[1] + seconds, 3)

    def add_sensors(self, sensors: Sensors) -> None:
        if sensors.celsius is not None:
            self.peak_celsius = max(self.peak_celsius or 0, sensors.celsius)
        if sensors.millijoules is None or self.is_shared:
            return
        # The counter starts again with the driver.
        if self.last_millijoules is not None and sensors.millijoules >= self.last_millijoules:
            self.joules = (self.joules or 0) + (sensors.millijoules - self.last_millijoules) / 1000
        self.last_millijoules = sensors.millijoules

    def curve(self, elapsed: float, points: int) -> list[int | None]:
        """Its use in percent, at even times."""
        edges = [int(point * elapsed / points / self.step_seconds) for point in range(points + 1)]
        spans = (self.steps[start : max(end, start + 1)] for start, end in zip(edges, edges[1:]))
        sums = ((sum(step[0] for step in span), sum(step[1] for step in span)) for span in spans)
        return [round(100 * used / known) if known else None for used, known in sums]
