"""The few NVML calls that we need, through ctypes, so that nodes need no Python package."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .._base.errors import ClusterError

LIBRARY = "libnvidia-ml.so.1"
TEXT_SIZE = 96
ERROR_INVALID_ARGUMENT = 2
ERROR_NOT_SUPPORTED = 3
ERROR_NO_PERMISSION = 4
ERROR_NOT_FOUND = 6
ERROR_FUNCTION_NOT_FOUND = 13
ERROR_GPU_IS_LOST = 15
ERROR_RESET_REQUIRED = 16
ERROR_LIB_RM_VERSION_MISMATCH = 18
ERROR_IN_USE = 19
ERROR_ARGUMENT_VERSION_MISMATCH = 25
ERROR_UNKNOWN = 999
# How old drivers, MIG and virtual machines say that a healthy GPU has no such reading.
NO_READING = (
    ERROR_INVALID_ARGUMENT,
    ERROR_NOT_SUPPORTED,
    ERROR_NO_PERMISSION,
    ERROR_NOT_FOUND,
    ERROR_FUNCTION_NOT_FOUND,
)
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


class ProcessInfo(ctypes.Structure):
    _fields_ = (
        ("pid", ctypes.c_uint),
        ("usedGpuMemory", ctypes.c_ulonglong),
        *((name, ctypes.c_uint) for name in ("gpuInstanceId", "computeInstanceId")),
    )


class NvmlError(ClusterError):
    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.code = code


class NvmlMissingError(NvmlError):
    """No driver is installed, as against one that does not work."""


class Memory(ctypes.Structure):
    _fields_ = (("total", ctypes.c_ulonglong), ("free", ctypes.c_ulonglong), ("used", ctypes.c_ulonglong))


class PciInfo(ctypes.Structure):
    _fields_ = (
        ("busIdLegacy", ctypes.c_char * 16),
        *((name, ctypes.c_uint) for name in ("domain", "bus", "device", "pciDeviceId", "pciSubSystemId")),
        ("busId", ctypes.c_char * 32),
    )


class FieldValue(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_uint) for name in ("fieldId", "scopeId")),
        *((name, ctypes.c_longlong) for name in ("timestamp", "latencyUsec")),
        *((name, ctypes.c_uint) for name in ("valueType", "nvmlReturn", "uiVal", "restOfUnion")),
    )


class Nvml:
    def __init__(self, path: str) -> None:
        try:
            self.library = ctypes.CDLL(path)
        except OSError as error:
            raise NvmlMissingError(str(error)) from None
        self.library.nvmlErrorString.restype = ctypes.c_char_p

    def call(self, function: str, *arguments: Any) -> None:
        if not hasattr(self.library, function):
            raise NvmlError(f"{function}: the driver is too old for this call", ERROR_NOT_SUPPORTED)
        code = getattr(self.library, function)(*arguments)
        if code:
            raise NvmlError(f"{function}: {self.library.nvmlErrorString(code).decode()}", code)

    def succeeds(self, function: str, *arguments: Any, unless: tuple[int, ...] = (ERROR_NOT_SUPPORTED,)) -> bool:
        """Calls a function. Returns False for the errors that only say that there is no such thing."""
        try:
            self.call(function, *arguments)
        except NvmlError as error:
            if error.code in unless:
                return False
            raise
        return True

    def device(self, index: int) -> ctypes.c_void_p:
        device = ctypes.c_void_p()
        self.call("nvmlDeviceGetHandleByIndex_v2", index, ctypes.byref(device))
        return device

    def text(self, function: str, *arguments: Any) -> str:
        buffer = ctypes.create_string_buffer(TEXT_SIZE)
        self.call(function, *arguments, buffer, TEXT_SIZE)
        return buffer.value.decode()

    def number(self, function: str, *arguments: Any) -> int:
        value = ctypes.c_uint()
        self.call(function, *arguments, ctypes.byref(value))
        return value.value

    def reading(self, function: str, *arguments: Any, kind: Any = ctypes.c_uint) -> int | None:
        value = kind()
        return int(value.value) if self.succeeds(function, *arguments, ctypes.byref(value), unless=NO_READING) else None

    def label(self, function: str, device: ctypes.c_void_p) -> str | None:
        buffer = ctypes.create_string_buffer(TEXT_SIZE)
        has_label = self.succeeds(function, device, buffer, TEXT_SIZE, unless=NO_READING)
        return buffer.value.decode(errors="replace") if has_label else None

    def field(self, device: ctypes.c_void_p, number: int) -> int | None:
        value = FieldValue(fieldId=number)
        was_asked = self.succeeds("nvmlDeviceGetFieldValues", device, 1, ctypes.byref(value), unless=NO_READING)
        return int(value.uiVal) if was_asked and not value.nvmlReturn else None

    def pci(self, device: ctypes.c_void_p) -> PciInfo:
        pci = PciInfo()
        self.call("nvmlDeviceGetPciInfo_v3", device, ctypes.byref(pci))
        return pci

    def memory_mib(self, device: ctypes.c_void_p) -> int | None:
        memory = Memory()
        # A GPU that shares the host's memory, such as the GB10, reports none.
        has_memory = self.succeeds("nvmlDeviceGetMemoryInfo", device, ctypes.byref(memory))
        return int(memory.total) >> 20 if has_memory else None

    def mig_modes(self, device: ctypes.c_void_p) -> tuple[bool, bool] | None:
        """Whether MIG is on now and after the next reset. None for a GPU without MIG."""
        current, pending = ctypes.c_uint(), ctypes.c_uint()
        has_mig = self.succeeds("nvmlDeviceGetMigMode", device, ctypes.byref(current), ctypes.byref(pending))
        return (bool(current.value), bool(pending.value)) if has_mig else None

    def slice_handles(self, device: ctypes.c_void_p) -> Iterator[ctypes.c_void_p]:
        for index in range(self.number("nvmlDeviceGetMaxMigDeviceCount", device)):
            handle = ctypes.c_void_p()
            arguments = (device, index, ctypes.byref(handle))
            if self.succeeds("nvmlDeviceGetMigDeviceHandleByIndex", *arguments, unless=(ERROR_NOT_FOUND,)):
                yield handle

    def slices(self, device: ctypes.c_void_p) -> Iterator[dict[str, str]]:
        for handle in self.slice_handles(device):
            profile = self.text("nvmlDeviceGetName", handle).rpartition("MIG ")[2]
            yield {"profile": profile, "uuid": self.text("nvmlDeviceGetUUID", handle)}

    def gpu(self, index: int) -> dict[str, Any]:
        device = self.device(index)
        modes = self.mig_modes(device)
        return {
            "name": self.text("nvmlDeviceGetName", device),
            "uuid": self.text("nvmlDeviceGetUUID", device),
            "minor": self.number("nvmlDeviceGetMinorNumber", device),
            "memory_mib": self.memory_mib(device),
            "generation": ARCHITECTURES.get(self.number("nvmlDeviceGetArchitecture", device)),
            **({"slices": list(self.slices(device))} if modes and modes[0] else {}),
        }


@contextmanager
def opened(path: str = LIBRARY) -> Iterator[Nvml]:
    nvml = Nvml(path)
    nvml.call("nvmlInit_v2")
    try:
        yield nvml
    finally:
        nvml.call("nvmlShutdown")


def read(path: str = LIBRARY) -> dict[str, Any]:
    """The driver's version and its physical GPUs. One in MIG mode has the key `slices`."""
    with opened(path) as nvml:
        return {
            "version": nvml.text("nvmlSystemGetDriverVersion"),
            "gpus": [nvml.gpu(index) for index in range(nvml.number("nvmlDeviceGetCount_v2"))],
        }
