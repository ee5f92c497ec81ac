"""The NVLink domain that a node's GPUs have joined, which may reach beyond the node."""

from __future__ import annotations

import ctypes
import uuid

from . import nvml

COMPLETED = 3


class FabricInfo(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint),
        ("clusterUuid", ctypes.c_ubyte * 16),
        ("status", ctypes.c_int),
        ("cliqueId", ctypes.c_uint),
        ("state", ctypes.c_ubyte),
        ("healthMask", ctypes.c_uint),
    )


VERSION = ctypes.sizeof(FabricInfo) | 2 << 24


def of_gpu(library: nvml.Nvml, index: int) -> str:
    info = FabricInfo(version=VERSION)
    unless = (*nvml.NO_READING, nvml.ERROR_ARGUMENT_VERSION_MISMATCH)
    library.succeeds("nvmlDeviceGetGpuFabricInfoV", library.device(index), ctypes.byref(info), unless=unless)
    # An HGX H100 completes with a UUID of zeros.
    has_joined = info.state == COMPLETED and not info.status and any(info.clusterUuid)
    return f"{uuid.UUID(bytes=bytes(info.clusterUuid))}.{info.cliqueId}" if has_joined else ""


def read(path: str = nvml.LIBRARY) -> str:
    """Empty unless all GPUs are in the same one."""
    with nvml.opened(path) as library:
        domains = {of_gpu(library, index) for index in range(library.number("nvmlDeviceGetCount_v2"))}
    return domains.pop() if len(domains) == 1 else ""
