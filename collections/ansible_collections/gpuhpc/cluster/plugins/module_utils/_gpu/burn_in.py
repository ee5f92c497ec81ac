"""Loads all GPUs at once with matrix products and memory tests, and checks every result."""

from __future__ import annotations

import ctypes
import os
import struct
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from ctypes.util import find_library
from functools import cache
from statistics import median
from typing import Any

from .._base.errors import ClusterError
from . import gpu_load, gpu_probe, nvml
from .cuda_driver import LIBRARY, Cuda

# Small whole numbers, so that every sum is exact, also on tensor cores. The matrices repeat them.
LEFT = (1, -2, 2, 1, -1, 2, 2, -1, 1, 1, -2, 2, -1, 2, 1, -1)
RIGHT = (2, 1, -1, 2, 2, -2, 1, 1, -1, 2, 1, -2, 1, -1, 2, 2)
PERIOD = len(LEFT)
# They add up in one matrix, so that one comparison finds an error in any of them.
PRODUCTS_PER_ROUND = 128
TF32_MATH = 3
PATTERNS = (0xAAAAAAAA, 0x55555555, 0xFFFFFFFF, 0)
BLOCK_BYTES = 256 << 20
BLOCKS_PER_ROUND = 4
TESTED_SHARE = 0.9
NON_BLOCKING = 1
LIBC = ctypes.CDLL(None)


def matrix(tile: Sequence[Sequence[float]], size: int) -> bytes:
    """The columns of `tile`, repeated in both directions."""
    times = size // PERIOD
    return b"".join(struct.pack(f"{PERIOD}f", *column) * times for column in tile) * times


def shifted(values: Sequence[int]) -> list[list[int]]:
    return [[values[(row + column) % PERIOD] for row in range(PERIOD)] for column in range(PERIOD)]


def operands(size: int) -> tuple[bytes, bytes, bytes]:
    """Two factors, and the sum of a round's products."""
    left, right, times = shifted(LEFT), shifted(RIGHT), size // PERIOD * PRODUCTS_PER_ROUND
    product = [
        [times * sum(left[inner][row] * column[inner] for inner in range(PERIOD)) for row in range(PERIOD)]
        for column in right
    ]
    return matrix(left, size), matrix(right, size), matrix(product, size)


@cache
def filled(word: int, count: int) -> bytes:
    return struct.pack("I", word) * (count // 4)


class Load:
    """One GPU's work, for one thread. What it takes of the GPU is freed when the process ends."""

    def __init__(self, cuda: Cuda, blas: ctypes.CDLL, index: int, size: int, given: tuple[bytes, bytes, bytes]) -> None:
        self.cuda, self.blas, self.size, self.expected = cuda, blas, size, given[2]
        device = cuda.get(ctypes.c_int, "cuDeviceGet", index)
        cuda.call("cuCtxSetCurrent", cuda.get(ctypes.c_void_p, "cuDevicePrimaryCtxRetain", device))
        self.handle = ctypes.c_void_p()
        self.call_blas("cublasCreate_v2", ctypes.byref(self.handle))
        self.call_blas("cublasSetMathMode", self.handle, TF32_MATH)
        # In a stream of their own, the products keep the GPU busy while results are copied out and compared.
        self.stream = ctypes.c_void_p()
        cuda.call("cuStreamCreate", ctypes.byref(self.stream), NON_BLOCKING)
        self.call_blas("cublasSetStream_v2", self.handle, self.stream)
        self.left, self.right, self.total, self.last_total = (self.allocate(len(self.expected)) for _matrix in range(4))
        for target, content in zip((self.left, self.right), given):
            cuda.call("cuMemcpyHtoD_v2", target, content, ctypes.c_size_t(len(content)))
        self.start, self.end = (cuda.get(ctypes.c_void_p, "cuEventCreate", 0) for _event in range(2))
        free = cuda.get(ctypes.c_size_t, "cuMemGetInfo_v2", ctypes.byref(ctypes.c_size_t())).value
        self.block_bytes = min(BLOCK_BYTES, free // 64 * 4)
        self.blocks = [
            self.allocate(self.block_bytes) for _block in range(int(free * TESTED_SHARE) // self.block_bytes)
        ]
        self.blocks_read = 0
        self.copy = ctypes.create_string_buffer(max(self.block_bytes, len(self.expected)))
        for block in self.blocks:
            self.fill(block, PATTERNS[0])
        cuda.call("cuCtxSynchronize")

    def call_blas(self, function: str, *arguments: Any) -> None:
        if code := getattr(self.blas, function)(*arguments):
            raise ClusterError(f"{function} gave cuBLAS error {code}. Read `dmesg`.")

    def allocate(self, count: int) -> Any:
        return self.cuda.get(ctypes.c_ulonglong, "cuMemAlloc_v2", ctypes.c_size_t(count))

    def fill(self, memory: Any, word: int) -> None:
        self.cuda.call("cuMemsetD32_v2", memory, ctypes.c_uint(word), ctypes.c_size_t(self.block_bytes // 4))

    def holds(self, memory: Any, content: bytes) -> bool:
        count = ctypes.c_size_t(len(content))
        self.cuda.call("cuMemcpyDtoH_v2", self.copy, memory, count)
        # Python's own comparison would hold up the threads of the other GPUs.
        return not LIBC.memcmp(self.copy, content, count)

    def launch_products(self) -> None:
        zero, one, size = ctypes.byref(ctypes.c_float(0)), ctypes.byref(ctypes.c_float(1)), self.size
        self.total, self.last_total = self.last_total, self.total
        self.cuda.call("cuEventRecord", self.start, self.stream)
        for kept in [zero] + [one] * (PRODUCTS_PER_ROUND - 1):
            factors = (self.left, size, self.right, size)
            self.call_blas("cublasSgemm_v2", self.handle, 0, 0, size, size, size, one, *factors, kept, self.total, size)
        self.cuda.call("cuEventRecord", self.end, self.stream)

    def await_teraflops(self) -> float:
        self.cuda.call("cuEventSynchronize", self.end)
        milliseconds = self.cuda.get(ctypes.c_float, "cuEventElapsedTime", self.start, self.end).value
        return float(2 * self.size**3 * PRODUCTS_PER_ROUND / milliseconds / 1e9)

    def next_block_is_right(self) -> bool:
        """Each block keeps its pattern for a whole pass, and then gets the next."""
        passes, number = divmod(self.blocks_read, len(self.blocks))
        is_right = self.holds(self.blocks[number], filled(PATTERNS[passes % len(PATTERNS)], self.block_bytes))
        self.fill(self.blocks[number], PATTERNS[(passes + 1) % len(PATTERNS)])
        self.blocks_read += 1
        return is_right


def burn(load: Load, library: nvml.Nvml, index: int, seconds: int) -> dict[str, Any]:
    """It goes on until all memory has been read once."""
    deadline, device = time.monotonic() + seconds, library.device(index)
    rates: list[float] = []
    temperatures, slowdowns, wrong_products, wrong_blocks = [], [], 0, 0
    while time.monotonic() < deadline or load.blocks_read < len(load.blocks):
        load.launch_products()
        wrong_products += bool(rates) and not load.holds(load.last_total, load.expected)
        wrong_blocks += sum(not load.next_block_is_right() for _block in range(BLOCKS_PER_ROUND))
        temperatures.append(library.reading("nvmlDeviceGetTemperature", device, gpu_load.DIE_SENSOR) or 0)
        slowdowns.append(gpu_probe.slowdown(library, device))
        rates.append(load.await_teraflops())
    wrong_products += not load.holds(load.total, load.expected)
    causes = [cause for cause in slowdowns if cause]
    return {
        "teraflops": round(median(rates), 1),
        "celsius": max(temperatures),
        # Any GPU is slowed down now and then.
        "slowdown": causes[-1] if len(causes) * 10 > len(slowdowns) else None,
        "wrong_products": wrong_products,
        "wrong_blocks": wrong_blocks,
        "ecc_errors": gpu_probe.ecc_errors(library, device, gpu_probe.SINCE_DRIVER_LOAD) or 0,
    }


def run(seconds: int, size: int) -> list[dict[str, Any]]:
    if not (blas_name := find_library("cublas")):
        raise ClusterError("The burn-in needs cuBLAS, which `ldconfig -p` does not list. Set cuda_components: full.")
    # As NVML counts them.
    os.environ["CUDA_DEVICE_ORDER"] = "PCI_BUS_ID"
    cuda, blas, given = Cuda(LIBRARY), ctypes.CDLL(blas_name), operands(size)
    with nvml.opened() as library:
        gpus = [library.gpu(index) for index in range(library.number("nvmlDeviceGetCount_v2"))]

        def result_of(index: int) -> dict[str, Any]:
            identity = {"name": gpus[index]["name"], "uuid": gpus[index]["uuid"]}
            try:
                return {**identity, **burn(Load(cuda, blas, index, size, given), library, index, seconds)}
            except ClusterError as error:
                return {**identity, "error": str(error)}

        with ThreadPoolExecutor(len(gpus)) as pool:
            return list(pool.map(result_of, range(len(gpus))))
