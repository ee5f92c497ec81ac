"""A run's use of its GPUs, as it is kept in the SystemComment of its accounting record.

    gpuhpc-usage=1:SECONDS:TYPE,GPUS,KNOWN,USED;...:DETAILS

SECONDS is the run's length. For each type follow its GPUs, the GPU-seconds that were measured, and those in which a
kernel ran. DETAILS is JSON in zlib and base64, which a report on many jobs need not unpack.
"""

from __future__ import annotations

import base64
import json
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from .parts import Part
from .tally import Tally

VERSION = 1
MARK = re.compile(r"gpuhpc-usage=(\d+):(\d+):([^:\s]*):(\S*)")
TOTAL = re.compile(r"([^,;]+),(\d+),(\d+),(\d+)")
# With these limits no summary has over 8,000 characters, even if zlib saves nothing.
MOST_GPUS, MOST_TYPES, CURVE_POINTS, LONGEST_NAME = 16, 8, 24, 64
IDLE_PERCENT = 1


class Total(NamedTuple):
    gpu_type: str
    gpus: int
    known_seconds: int
    used_seconds: int


class Gpu(NamedTuple):
    node: str
    label: str
    gpu_type: str
    is_shared: bool
    mean_percent: float | None
    peak_mib: int | None
    memory_mib: int | None
    joules: int | None
    peak_celsius: int | None
    curve: list[int | None]


class Summary(NamedTuple):
    seconds: int
    totals: list[Total]
    # Of a large job, the least and the most used.
    gpus: list[Gpu]
    idle_gpus: int
    mean_percent: float | None
    peak_mib: int | None
    joules: int | None
    # Then it was cancelled.
    idle_minutes: float | None = None

    @property
    def known_seconds(self) -> int:
        return sum(total.known_seconds for total in self.totals)

    def encode(self) -> str:
        totals = ";".join(",".join(map(str, total)) for total in self.totals)
        details = zlib.compress(json.dumps(self[2:], separators=(",", ":")).encode(), 9)
        return f"gpuhpc-usage={VERSION}:{self.seconds}:{totals}:{base64.b64encode(details).decode()}"


def mean_of(tallies: Sequence[Tally]) -> float | None:
    known = sum(tally.known_seconds for tally in tallies)
    return round(100 * sum(tally.used_seconds for tally in tallies) / known, 1) if known else None


def gpu_of(node: str, tally: Tally, gpu_type: str, seconds: int) -> Gpu:
    return Gpu(
        node[:LONGEST_NAME],
        tally.label,
        gpu_type,
        tally.is_shared,
        mean_of([tally]),
        tally.peak_mib,
        tally.memory_mib,
        None if tally.joules is None else round(tally.joules),
        tally.peak_celsius,
        tally.curve(seconds, CURVE_POINTS),
    )


def totals_of(tallies: Iterable[tuple[str, Tally]], seconds: int) -> list[Total]:
    sums: dict[str, list[float]] = defaultdict(lambda: [0, 0, 0])
    for gpu_type, tally in tallies:
        own = sums[gpu_type if gpu_type in sums or len(sums) < MOST_TYPES - 1 else "other"]
        # A node samples until the job's processes are gone, which may be after its end.
        scale = min(1, seconds / (tally.known_seconds or 1))
        own[:] = own[0] + 1, own[1] + tally.known_seconds * scale, own[2] + tally.used_seconds * scale
    return [Total(gpu_type, *map(round, own)) for gpu_type, own in sums.items()]


def extremes(gpus: list[Gpu]) -> list[Gpu]:
    ranked = sorted(range(len(gpus)), key=lambda number: gpus[number].mean_percent or 0)
    return [gpus[number] for number in sorted({*ranked[: MOST_GPUS // 2], *ranked[-MOST_GPUS // 2 :]})]


def merge(parts: Sequence[Part], seconds: int, type_on: Callable[[str, str], str]) -> Summary:
    """`type_on` gives, for a node and a type that slurmd detects there, the name by which users ask for it."""
    found = [
        (part.node, tally, re.sub(r"[^\w.+-]", "_", type_on(part.node, tally.gpu_type), flags=re.ASCII)[:LONGEST_NAME])
        for part in parts
        for tally in part.gpus
    ]
    gpus = [gpu_of(*each, seconds) for each in found]
    # One that was measured for a moment only may have worked in the rest.
    measured = [gpu for gpu, each in zip(gpus, found) if each[1].known_seconds >= seconds / 2]
    peaks, energies = [gpu.peak_mib for gpu in gpus], [gpu.joules for gpu in gpus]
    return Summary(
        seconds,
        totals_of(((gpu_type, tally) for _node, tally, gpu_type in found), seconds),
        extremes(gpus),
        sum(gpu.mean_percent is not None and gpu.mean_percent < IDLE_PERCENT for gpu in measured),
        mean_of([tally for _node, tally, _type in found]),
        None if None in peaks else max(filter(None, peaks), default=0),
        None if None in energies else sum(filter(None, energies)),
    )


def totals_in(comment: str) -> tuple[int, list[Total]]:
    """The run's length and its totals, or none."""
    if not (match := MARK.search(comment)) or int(match[1]) != VERSION:
        return 0, []
    return int(match[2]), [Total(name, int(a), int(b), int(c)) for name, a, b, c in TOTAL.findall(match[3])]


def decode(comment: str) -> Summary | None:
    if not (match := MARK.search(comment)) or int(match[1]) != VERSION:
        return None
    try:
        gpus, *rest = json.loads(zlib.decompress(base64.b64decode(match[4])))
        details: list[Any] = [[Gpu(*gpu) for gpu in gpus], *rest]
        return Summary(*totals_in(comment), *details)
    except (ValueError, TypeError, zlib.error):
        return None
