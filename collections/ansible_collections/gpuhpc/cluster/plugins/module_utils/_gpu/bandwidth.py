"""Times copies between a node's GPUs, through the driver's own CUDA library."""

from __future__ import annotations

import ctypes
from itertools import permutations

from .cuda_driver import LIBRARY, Cuda

# Large enough to fill NVLink, and small enough for any GPU.
COPY_BYTES = 256 << 20
COPIES = 8


class Gpu:
    """What it takes of the GPU is freed when the process ends."""

    def __init__(self, cuda: Cuda, index: int) -> None:
        self.cuda, self.device = cuda, cuda.get(ctypes.c_int, "cuDeviceGet", index)
        self.context = cuda.get(ctypes.c_void_p, "cuDevicePrimaryCtxRetain", self.device)
        cuda.call("cuCtxSetCurrent", self.context)
        self.memory = cuda.get(ctypes.c_ulonglong, "cuMemAlloc_v2", ctypes.c_size_t(COPY_BYTES))

    def gigabytes_per_second_to(self, other: Gpu) -> float:
        cuda = self.cuda
        cuda.call("cuCtxSetCurrent", self.context)
        if cuda.get(ctypes.c_int, "cuDeviceCanAccessPeer", self.device, other.device).value:
            cuda.call("cuCtxEnablePeerAccess", other.context, 0)
        start, end = (cuda.get(ctypes.c_void_p, "cuEventCreate", 0) for _event in range(2))
        copy = (other.memory, other.context, self.memory, self.context, ctypes.c_size_t(COPY_BYTES), None)
        # The first copy wakes the links.
        cuda.call("cuMemcpyPeerAsync", *copy)
        cuda.call("cuEventRecord", start, None)
        for _copy in range(COPIES):
            cuda.call("cuMemcpyPeerAsync", *copy)
        cuda.call("cuEventRecord", end, None)
        cuda.call("cuEventSynchronize", end)
        milliseconds = cuda.get(ctypes.c_float, "cuEventElapsedTime", start, end).value
        return round(float(COPIES * COPY_BYTES / milliseconds / 1e6), 1)


def measure(path: str = LIBRARY) -> dict[str, float]:
    cuda = Cuda(path)
    gpus = [Gpu(cuda, index) for index in range(cuda.get(ctypes.c_int, "cuDeviceGetCount").value)]
    return {f"{a} to {b}": gpus[a].gigabytes_per_second_to(gpus[b]) for a, b in permutations(range(len(gpus)), 2)}
