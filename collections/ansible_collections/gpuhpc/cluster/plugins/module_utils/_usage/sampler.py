"""The service gpuhpc-sampler: reads the node's GPUs each second, and credits that to the jobs that have them."""

from __future__ import annotations

import signal
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from .._base import service_loop, textfile
from .._base.errors import ClusterError
from .._gpu import gpu_load, nvml
from .._gpu.gpu_load import Device, Load, Sensors
from .._slurm import host_slurm
from . import courier, gpu_metrics, job_notes, parts, shares, usage_settings
from .job_notes import Note
from .parts import Part
from .tally import Tally

SAMPLE_SECONDS = 1
# Power and energy take the driver longer to tell.
SENSOR_SECONDS, SECONDS_WITHOUT_JOBS = 10, 30
# After a longer gap, nobody knows what the GPU did in it.
LONGEST_GAP_SECONDS = 10


class Sampler:
    def __init__(self, node: str, settings: usage_settings.Settings, post: courier.Courier) -> None:
        self.node, self.settings, self.post, self.owners = node, settings, post, shares.Owners()
        self.runs = {part.run_name: part for part in parts.read_all(courier.FOLDER) if not part.is_final}
        self.driver = ExitStack()
        self.library: nvml.Nvml | None = None
        self.devices: list[Device] = []
        self.sensors_due = 0.0

    def open(self) -> nvml.Nvml:
        if not self.library:
            with ExitStack() as driver:
                library = driver.enter_context(nvml.opened())
                self.devices = gpu_load.devices(library)
                self.library, self.driver = library, driver.pop_all()
        return self.library

    def close(self) -> None:
        """An open GPU cannot be reset or repartitioned, nor its driver unloaded."""
        self.library = None
        self.driver.close()

    def begin(self, note: Note, notes: Mapping[str, Note]) -> None:
        numbers, is_shared = note.allocation(self.node, self.settings.has_shards)
        own = [device for number, device in enumerate(self.devices) if number in numbers]
        gpus = [Tally(each.uuid, each.label, each.gpu_type, each.memory_mib, is_shared) for each in own]
        # No epilog has run for an older job that seems to have the same GPU.
        for name, other in self.runs.items():
            if name in notes and not is_shared and {gpu.uuid for gpu in other.gpus} & {gpu.uuid for gpu in gpus}:
                notes[name].remove()
        self.runs[note.run_name] = Part(note.job, note.start, note.uid, self.node, note.start, gpus=gpus)
        self.sensors_due = 0

    def loads(self, library: nvml.Nvml, running: list[Part]) -> Iterator[tuple[Part, Tally, Load, Load]]:
        """For each GPU of each job: the job's own load, and that of the whole GPU."""
        held = {gpu.uuid: gpu.is_shared for part in running for gpu in part.gpus}
        devices = [device for device in self.devices if device.uuid in held]
        wholes = {device.uuid: gpu_load.load(library, device) for device in devices}
        by_pid = {
            device.uuid: (gpu_load.percent_by_pid(library, device), gpu_load.mib_by_pid(library, device))
            for device in devices
            if held[device.uuid]
        }
        self.owners.update({pid for pair in by_pid.values() for values in pair for pid in values or ()})
        for part in running:
            for gpu in part.gpus:
                whole = wholes.get(gpu.uuid, Load(None, None))
                own = self.owners.share_of(part.job, whole, *by_pid[gpu.uuid]) if gpu.uuid in by_pid else whole
                yield part, gpu, own, whole

    def sample(self, library: nvml.Nvml, running: list[Part]) -> None:
        now = time.time()
        for part, gpu, own, whole in self.loads(library, running):
            seconds = now - part.updated
            gpu.add(own, now - part.start, seconds if 0 < seconds <= LONGEST_GAP_SECONDS else 0, bool(whole.percent))
        for part in running:
            part.updated = now

    def metrics(
        self, library: nvml.Nvml, sensors: Mapping[str, Sensors], notes: Mapping[str, Note]
    ) -> Iterator[textfile.Sample]:
        names_jobs = self.settings.labels_private_jobs or not usage_settings.are_jobs_private()
        held = [(notes[name], gpu) for name, part in self.runs.items() if name in notes for gpu in part.gpus]
        for device in self.devices:
            load, plain = gpu_load.load(library, device), gpu_metrics.labels_of(device, self.node)
            holders = [(note, gpu) for note, gpu in held if gpu.uuid == device.uuid]
            series = [({**plain, **(gpu_metrics.job_labels(note) if names_jobs else {})}, gpu) for note, gpu in holders]
            for labels, gpu in series if load.percent is not None else ():
                yield gpu_metrics.IDLE, labels, round(gpu.idle_seconds)
            for labels in [labels for labels, _gpu in series] or [plain]:
                yield gpu_metrics.HELD, labels, int(bool(holders))
                if self.settings.dcgm_metrics:
                    yield from gpu_metrics.readings(load, sensors[device.uuid], labels)
        yield gpu_metrics.SAMPLED, {}, round(time.time())

    def read_sensors(self, library: nvml.Nvml, notes: Mapping[str, Note]) -> None:
        sensors = {device.uuid: gpu_load.sensors(library, device) for device in self.devices}
        for gpu in (gpu for part in self.runs.values() for gpu in part.gpus):
            gpu.add_sensors(sensors.get(gpu.uuid, Sensors()))
        self.save()
        if self.settings.metrics_folder:
            samples = gpu_metrics.distinct(list(self.metrics(library, sensors, notes)))
            textfile.replace(Path(self.settings.metrics_folder, gpu_metrics.NAME), textfile.render(samples))

    def save(self) -> None:
        for part in self.runs.values():
            if part.gpus:
                self.post.keep(part)
        self.runs = {name: part for name, part in self.runs.items() if not part.is_final}

    def step(self) -> None:
        notes = job_notes.read()
        for name in self.runs.keys() - notes.keys():
            self.runs[name].is_final, self.sensors_due = True, 0
        if not notes and time.monotonic() < self.sensors_due:
            return
        try:
            library = self.open()
            for note in (note for name, note in notes.items() if name not in self.runs):
                # Only slurmctld knows a job's shards. It is asked again in the next step.
                with suppress(ClusterError):
                    self.begin(note, notes)
            self.sample(library, [part for part in self.runs.values() if not part.is_final])
            if time.monotonic() >= self.sensors_due:
                self.sensors_due = time.monotonic() + (SENSOR_SECONDS if notes else SECONDS_WITHOUT_JOBS)
                self.read_sensors(library, notes)
        except nvml.NvmlError:
            self.sensors_due = time.monotonic() + SECONDS_WITHOUT_JOBS
            self.save()
            raise
        finally:
            if not notes:
                self.close()


def stop(*_details: object) -> None:
    raise SystemExit


def run() -> None:
    if not (node := host_slurm.node_name()):
        raise ClusterError("This host is no compute node.")
    post = courier.Courier()
    sampler = Sampler(node, usage_settings.read(), post)
    signal.signal(signal.SIGTERM, stop)
    post.start()
    try:
        service_loop.forever(sampler.step, SAMPLE_SECONDS)
    finally:
        sampler.save()
