"""Reads how busy the GPUs are. What a GPU cannot tell is None."""

from __future__ import annotations

import ctypes
import time
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from . import gpu_types, nvml
from .nvml import Nvml, NvmlError

MOST_PROCESSES = 512
# The driver keeps each process's use for about a second.
RECENT_MICROSECONDS = 2_000_000
DIE_SENSOR = 0
NOT_AVAILABLE = 2**64 - 1
Answer = TypeVar("Answer")


class Utilization(ctypes.Structure):
    _fields_ = (("gpu", ctypes.c_uint), ("memory", ctypes.c_uint))


class MemoryV2(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint),
        *((name, ctypes.c_ulonglong) for name in ("total", "reserved", "free", "used")),
    )


class ProcessSample(ctypes.Structure):
    _fields_ = (
        ("pid", ctypes.c_uint),
        ("timeStamp", ctypes.c_ulonglong),
        *((name, ctypes.c_uint) for name in ("smUtil", "memUtil", "encUtil", "decUtil")),
    )


MEMORY_VERSION = ctypes.sizeof(MemoryV2) | 2 << 24


class Device(NamedTuple):
    """What Slurm hands out as one GPU: a whole one, or a MIG instance."""

    handle: ctypes.c_void_p
    uuid: str
    # As slurmd detects it.
    gpu_type: str
    memory_mib: int | None
    # Of the whole GPU.
    gpu_index: int
    gpu: dict[str, Any]
    profile: str = ""
    instance_ids: tuple[int, ...] = ()

    @property
    def label(self) -> str:
        return "/".join(map(str, (self.gpu_index, *self.instance_ids[:1])))


class Load(NamedTuple):
    # The share of the time in which a kernel ran.
    percent: int | None
    used_mib: int | None


class Sensors(NamedTuple):
    watts: float | None = None
    millijoules: int | None = None
    celsius: int | None = None
    free_mib: int | None = None


def unknown_on_error(read: Callable[..., Answer]) -> Callable[..., Answer | None]:
    """A GPU's fault is the health check's business, and must not end the sampling of the others."""

    @wraps(read)
    def guarded(*arguments: Any) -> Answer | None:
        try:
            return read(*arguments)
        except NvmlError:
            return None

    return guarded


def instances_of(library: Nvml, whole: Device) -> Iterator[Device]:
    for handle in library.slice_handles(whole.handle):
        profile = library.text("nvmlDeviceGetName", handle).rpartition("MIG ")[2]
        yield whole._replace(
            handle=handle,
            uuid=library.text("nvmlDeviceGetUUID", handle),
            gpu_type=gpu_types.detected_type(whole.gpu["name"], profile),
            memory_mib=library.memory_mib(handle),
            profile=profile,
            instance_ids=tuple(library.number(f"nvmlDeviceGet{kind}InstanceId", handle) for kind in ("Gpu", "Compute")),
        )


def whole_gpus(library: Nvml) -> Iterator[Device]:
    for index in range(library.number("nvmlDeviceGetCount_v2")):
        gpu, handle = library.gpu(index), library.device(index)
        gpu["bus_id"] = library.pci(handle).busId.decode()
        yield Device(handle, gpu["uuid"], gpu_types.detected_type(gpu["name"]), gpu["memory_mib"], index, gpu)


def devices(library: Nvml) -> list[Device]:
    """By Slurm's numbers: the whole GPUs in PCI order, and then the MIG instances by their device files."""
    gpus = list(whole_gpus(library))
    instances = [each for whole in gpus if "slices" in whole.gpu for each in instances_of(library, whole)]
    instances.sort(key=lambda each: (each.gpu["minor"], each.instance_ids))
    return [each for each in gpus if "slices" not in each.gpu] + instances


@unknown_on_error
def percent(library: Nvml, device: Device) -> int:
    rates = Utilization()
    library.call("nvmlDeviceGetUtilizationRates", device.handle, ctypes.byref(rates))
    return int(rates.gpu)


@unknown_on_error
def memory(library: Nvml, device: Device) -> MemoryV2:
    """The older call counts the driver's own reserve as used."""
    found = MemoryV2(version=MEMORY_VERSION)
    library.call("nvmlDeviceGetMemoryInfo_v2", device.handle, ctypes.byref(found))
    return found


@unknown_on_error
def counter(library: Nvml, kind: Any, function: str, *arguments: Any) -> int | None:
    return library.reading(function, *arguments, kind=kind)


def load(library: Nvml, device: Device) -> Load:
    found = memory(library, device)
    return Load(percent(library, device), int(found.used) >> 20 if found else None)


def sensors(library: Nvml, device: Device) -> Sensors:
    found = memory(library, device)
    free_mib = int(found.free) >> 20 if found else None
    if device.profile:
        return Sensors(free_mib=free_mib)
    milliwatts = counter(library, ctypes.c_uint, "nvmlDeviceGetPowerUsage", device.handle)
    return Sensors(
        None if milliwatts is None else milliwatts / 1000,
        counter(library, ctypes.c_ulonglong, "nvmlDeviceGetTotalEnergyConsumption", device.handle),
        counter(library, ctypes.c_uint, "nvmlDeviceGetTemperature", device.handle, DIE_SENSOR),
        free_mib,
    )


@unknown_on_error
def percent_by_pid(library: Nvml, device: Device) -> dict[int, int]:
    samples, count = (ProcessSample * MOST_PROCESSES)(), ctypes.c_uint(MOST_PROCESSES)
    since = ctypes.c_ulonglong(time.time_ns() // 1000 - RECENT_MICROSECONDS)
    arguments = (device.handle, samples, ctypes.byref(count), since)
    if not library.succeeds("nvmlDeviceGetProcessUtilization", *arguments, unless=(nvml.ERROR_NOT_FOUND,)):
        return {}
    return {each.pid: each.smUtil for each in sorted(samples[: count.value], key=lambda each: each.timeStamp)}


@unknown_on_error
def mib_by_pid(library: Nvml, device: Device) -> dict[int, int] | None:
    processes, count = (nvml.ProcessInfo * MOST_PROCESSES)(), ctypes.c_uint(MOST_PROCESSES)
    library.call("nvmlDeviceGetComputeRunningProcesses_v3", device.handle, ctypes.byref(count), processes)
    used = {each.pid: each.usedGpuMemory for each in processes[: count.value]}
    return None if NOT_AVAILABLE in used.values() else {pid: size >> 20 for pid, size in used.items()}
