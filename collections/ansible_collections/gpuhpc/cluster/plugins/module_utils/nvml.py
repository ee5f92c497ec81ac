"""The few NVML calls that we need, through ctypes, so that nodes need no Python package."""

from __future__ import annotations

import ctypes
from typing import Any

from .errors import ClusterError

LIBRARY = "libnvidia-ml.so.1"
TEXT_SIZE = 96
ERROR_NOT_SUPPORTED = 3
ARCHITECTURES = {
    2: "kepler",
    3: "maxwell",
    4: "pascal",
    5: "volta",
    6: "turing",
    7: "ampere",
    8: "ada",
    9: "hopper",
    10: "blackwell",
}


class NvmlError(ClusterError):
    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.code = code


class NvmlMissingError(NvmlError):
    """No driver is installed, as against one that does not work."""


class Memory(ctypes.Structure):
    _fields_ = (("total", ctypes.c_ulonglong), ("free", ctypes.c_ulonglong), ("used", ctypes.c_ulonglong))


class Nvml:
    def __init__(self, path: str) -> None:
        try:
            self.library = ctypes.CDLL(path)
        except OSError as error:
            raise NvmlMissingError(str(error)) from None
        self.library.nvmlErrorString.restype = ctypes.c_char_p

    def call(self, function: str, *arguments: Any) -> None:
        code = getattr(self.library, function)(*arguments)
        if code:
            raise NvmlError(f"{function}: {self.library.nvmlErrorString(code).decode()}", code)

    def text(self, function: str, *arguments: Any) -> str:
        buffer = ctypes.create_string_buffer(TEXT_SIZE)
        self.call(function, *arguments, buffer, TEXT_SIZE)
        return buffer.value.decode()

    def number(self, function: str, *arguments: Any) -> int:
        value = ctypes.c_uint()
        self.call(function, *arguments, ctypes.byref(value))
        return value.value

    def memory_mib(self, device: ctypes.c_void_p) -> int | None:
        memory = Memory()
        try:
            self.call("nvmlDeviceGetMemoryInfo", device, ctypes.byref(memory))
        except NvmlError as error:
            # A GPU that shares the host's memory, such as the GB10, reports none.
            if error.code == ERROR_NOT_SUPPORTED:
                return None
            raise
        return int(memory.total) >> 20

    def gpu(self, index: int) -> dict[str, Any]:
        device = ctypes.c_void_p()
        self.call("nvmlDeviceGetHandleByIndex_v2", index, ctypes.byref(device))
        return {
            "name": self.text("nvmlDeviceGetName", device),
            "uuid": self.text("nvmlDeviceGetUUID", device),
            "minor": self.number("nvmlDeviceGetMinorNumber", device),
            "memory_mib": self.memory_mib(device),
            "generation": ARCHITECTURES.get(self.number("nvmlDeviceGetArchitecture", device)),
        }


def read(path: str = LIBRARY) -> dict[str, Any]:
    """The driver's version and its physical GPUs."""
    nvml = Nvml(path)
    nvml.call("nvmlInit_v2")
    try:
        return {
            "version": nvml.text("nvmlSystemGetDriverVersion"),
            "gpus": [nvml.gpu(index) for index in range(nvml.number("nvmlDeviceGetCount_v2"))],
        }
    finally:
        nvml.call("nvmlShutdown")
