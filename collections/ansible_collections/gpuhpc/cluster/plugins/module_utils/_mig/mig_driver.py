"""Reads and changes MIG through NVML."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator
from ctypes import Structure, byref, c_char, c_uint, c_ulonglong, c_void_p

from .._base.errors import ClusterError
from .._gpu import nvml
from .._gpu.nvml import Nvml
from .mig_gpus import Gpu, Profile, Slice

# NVML numbers the kinds of profile from 0, and has under 20 of each.
PROFILE_KINDS = range(64)
NO_SUCH_PROFILE = (nvml.ERROR_NOT_SUPPORTED, nvml.ERROR_INVALID_ARGUMENT)
SHARED_ENGINES = 0
MOST_INSTANCES = 64
MOST_PROCESSES = 4096


def numbers(names: str) -> list[tuple[str, type[c_uint]]]:
    return [(name, c_uint) for name in names.split()]


class Placement(Structure):
    _fields_ = numbers("start size")


class ProfileInfo(Structure):
    _fields_ = (
        *numbers("version id isP2pSupported sliceCount instanceCount multiprocessorCount"),
        *numbers("copyEngineCount decoderCount encoderCount jpegCount ofaCount"),
        ("memorySizeMB", c_ulonglong),
        ("name", c_char * nvml.TEXT_SIZE),
    )


class InstanceInfo(Structure):
    _fields_ = (("device", c_void_p), *numbers("id profileId"), ("placement", Placement))


class ComputeProfileInfo(Structure):
    _fields_ = (
        *numbers("id sliceCount instanceCount multiprocessorCount sharedCopyEngineCount"),
        *numbers("sharedDecoderCount sharedEncoderCount sharedJpegCount sharedOfaCount"),
    )


PROFILE_INFO_VERSION = ctypes.sizeof(ProfileInfo) | 2 << 24


def profiles(library: Nvml, device: c_void_p) -> Iterator[Profile]:
    for kind in PROFILE_KINDS:
        info = ProfileInfo(version=PROFILE_INFO_VERSION)
        if library.succeeds("nvmlDeviceGetGpuInstanceProfileInfoV", device, kind, byref(info), unless=NO_SUCH_PROFILE):
            places, count = (Placement * MOST_INSTANCES)(), c_uint(MOST_INSTANCES)
            arguments = (device, info.id, places, byref(count))
            if library.succeeds("nvmlDeviceGetGpuInstancePossiblePlacements_v2", *arguments) and count.value:
                name = info.name.decode().removeprefix("MIG ")
                starts = tuple(place.start for place in places[: count.value])
                yield Profile(name, info.id, info.sliceCount, info.instanceCount, places[0].size, starts)


def handles(library: Nvml, function: str, parent: c_void_p, profile_id: int) -> list[c_void_p]:
    found, count = (c_void_p * MOST_INSTANCES)(), c_uint(MOST_INSTANCES)
    library.call(function, parent, profile_id, found, byref(count))
    return [c_void_p(address) for address in found[: count.value]]


def compute_profiles(library: Nvml, instance: c_void_p) -> Iterator[ComputeProfileInfo]:
    for kind in PROFILE_KINDS:
        info = ComputeProfileInfo()
        arguments = (instance, kind, SHARED_ENGINES, byref(info))
        if library.succeeds("nvmlGpuInstanceGetComputeInstanceProfileInfo", *arguments, unless=NO_SUCH_PROFILE):
            yield info


def compute_instances(library: Nvml, instance: c_void_p) -> list[tuple[int, c_void_p]]:
    """The size and the handle of each."""
    sizes = {info.id: info.sliceCount for info in compute_profiles(library, instance)}
    return [
        (size, handle)
        for profile_id, size in sizes.items()
        for handle in handles(library, "nvmlGpuInstanceGetComputeInstances", instance, profile_id)
    ]


def slices(library: Nvml, device: c_void_p, offered: Iterable[Profile]) -> Iterator[Slice]:
    for profile in offered:
        for instance in handles(library, "nvmlDeviceGetGpuInstances", device, profile.id):
            info = InstanceInfo()
            library.call("nvmlGpuInstanceGetInfo", instance, byref(info))
            sizes = tuple(size for size, _handle in compute_instances(library, instance))
            yield Slice(info.placement.start, profile.name, sizes)


def read_gpu(library: Nvml, index: int) -> Gpu:
    device = library.device(index)
    pci = library.pci(device)
    name, minor = library.text("nvmlDeviceGetName", device), library.number("nvmlDeviceGetMinorNumber", device)
    identity = (index, name, minor, (pci.pciDeviceId, pci.pciSubSystemId))
    if not (modes := library.mig_modes(device)):
        return Gpu(*identity)
    offered = tuple(profiles(library, device))
    return Gpu(*identity, True, *modes, offered, tuple(sorted(slices(library, device, offered))) if modes[0] else ())


def create(library: Nvml, device: c_void_p, profile: Profile, wanted: Slice) -> None:
    instance, placement = c_void_p(), Placement(wanted.start, profile.memory_units)
    library.call("nvmlDeviceCreateGpuInstanceWithPlacement", device, profile.id, byref(placement), byref(instance))
    for size in sorted(wanted.compute_instances, reverse=True):
        fitting = [info for info in compute_profiles(library, instance) if info.sliceCount == size]
        if not fitting:
            raise ClusterError(f"The driver offers no compute instance of size {size} in {profile.name}")
        best = max(fitting, key=lambda info: int(info.multiprocessorCount))
        library.call("nvmlGpuInstanceCreateComputeInstance", instance, best.id, byref(c_void_p()))


class MigDriver:
    """Each call opens the library anew, because a change of mode may reset the GPU under old handles."""

    def gpus(self) -> list[Gpu]:
        with nvml.opened() as library:
            return [read_gpu(library, index) for index in range(library.number("nvmlDeviceGetCount_v2"))]

    def working_pids(self, gpu: Gpu) -> set[int]:
        pids: set[int] = set()
        with nvml.opened() as library:
            for kind in ("Compute", "Graphics"):
                found, count = (nvml.ProcessInfo * MOST_PROCESSES)(), c_uint(MOST_PROCESSES)
                function = f"nvmlDeviceGet{kind}RunningProcesses_v3"
                if library.succeeds(function, library.device(gpu.index), byref(count), found):
                    pids.update(process.pid for process in found[: count.value])
        return pids

    def set_mode(self, gpu: Gpu, enabled: bool) -> int:
        """Returns NVML's reason why the mode is only pending, or 0."""
        with nvml.opened() as library:
            activation = c_uint()
            # Some drivers give that reason as the call's own result.
            try:
                library.call("nvmlDeviceSetMigMode", library.device(gpu.index), int(enabled), byref(activation))
            except nvml.NvmlError as error:
                if error.code not in (nvml.ERROR_IN_USE, nvml.ERROR_RESET_REQUIRED):
                    raise
                return error.code
            return activation.value

    def set_slices(self, gpu: Gpu, wanted: Iterable[Slice]) -> None:
        with nvml.opened() as library:
            device = library.device(gpu.index)
            for profile in gpu.profiles:
                for instance in handles(library, "nvmlDeviceGetGpuInstances", device, profile.id):
                    for _size, handle in compute_instances(library, instance):
                        library.call("nvmlComputeInstanceDestroy", handle)
                    library.call("nvmlGpuInstanceDestroy", instance)
            for each in wanted:
                create(library, device, gpu.profile(each.profile), each)
