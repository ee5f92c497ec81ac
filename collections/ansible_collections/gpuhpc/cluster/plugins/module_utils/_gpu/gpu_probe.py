"""Asks the GPUs how they are, from a child process: a call to a stuck GPU never returns, and no signal ends it."""

from __future__ import annotations

import ctypes
import fcntl
import json
import os
import select
import signal
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import nvlink, nvml

LOCK = Path("/run/gpuhpc/probe.lock")
UNCORRECTED, SINCE_DRIVER_LOAD, IN_ITS_LIFE = 1, 0, 1
RECOVERY_ACTION_FIELD = 230
SOFTWARE_THERMAL, HARDWARE_THERMAL, POWER_BRAKE = 0x20, 0x40, 0x80
# What a vendor asks for in a return.
LABELS = {
    "serial number": "nvmlDeviceGetSerial",
    "board part number": "nvmlDeviceGetBoardPartNumber",
    "VBIOS": "nvmlDeviceGetVbiosVersion",
    "InfoROM": "nvmlDeviceGetInforomImageVersion",
}


def ecc_errors(library: nvml.Nvml, device: ctypes.c_void_p, period: int) -> int | None:
    return library.reading("nvmlDeviceGetTotalEccErrors", device, UNCORRECTED, period, kind=ctypes.c_ulonglong)


def pcie_width(library: nvml.Nvml, device: ctypes.c_void_p) -> int:
    return library.reading("nvmlDeviceGetCurrPcieLinkWidth", device) or 0


def slowdown(library: nvml.Nvml, device: ctypes.c_void_p) -> str | None:
    reasons = library.reading("nvmlDeviceGetCurrentClocksThrottleReasons", device, kind=ctypes.c_ulonglong) or 0
    # Desktop cards, which have no ECC, are built to work at their thermal limit.
    is_held_cool = reasons & SOFTWARE_THERMAL and ecc_errors(library, device, SINCE_DRIVER_LOAD) is not None
    if reasons & POWER_BRAKE:
        return "the power brake"
    return "heat" if is_held_cool or reasons & HARDWARE_THERMAL else None


def gpu_state(library: nvml.Nvml, index: int) -> dict[str, Any]:
    corrected, uncorrected, is_pending, has_failed = (ctypes.c_uint() for _field in range(4))
    try:
        device = library.device(index)
        rows = map(ctypes.byref, (corrected, uncorrected, is_pending, has_failed))
        library.succeeds("nvmlDeviceGetRemappedRows", device, *rows)
        return {
            **library.gpu(index),
            "address": "{:04x}:{:02x}:{:02x}".format(*nvlink.slot(library.pci(device))),
            "ecc_errors": ecc_errors(library, device, SINCE_DRIVER_LOAD),
            "remapping_failed": bool(has_failed.value),
            "remapping_is_pending": bool(is_pending.value),
            "recovery_action": library.field(device, RECOVERY_ACTION_FIELD),
            "slowdown": slowdown(library, device),
            "pcie_width": pcie_width(library, device),
            "details": {
                **{name: library.label(function, device) for name, function in LABELS.items()},
                "driver": library.text("nvmlSystemGetDriverVersion"),
                "uncorrected ECC errors in its life": ecc_errors(library, device, IN_ITS_LIFE),
                "remapped rows": corrected.value + uncorrected.value,
            },
        }
    except nvml.NvmlError as error:
        return {"error": str(error).partition(": ")[2], "code": error.code}


def pcie_widths() -> list[int]:
    with nvml.opened() as library:
        return [pcie_width(library, library.device(index)) for index in range(library.number("nvmlDeviceGetCount_v2"))]


def read(path: str = nvml.LIBRARY, with_links: bool = True) -> dict[str, Any]:
    try:
        with nvml.opened(path) as library:
            gpus = [gpu_state(library, index) for index in range(library.number("nvmlDeviceGetCount_v2"))]
            is_whole = not any("error" in gpu for gpu in gpus)
            return {"gpus": gpus, **({"nvlink": nvlink.read_from(library)} if is_whole and with_links else {})}
    except nvml.NvmlError as error:
        if error.code == nvml.ERROR_LIB_RM_VERSION_MISMATCH:
            return {"error": "the driver's library and its loaded module differ; reboot"}
        return {"error": f"NVML fails ({error})"}


def answer_and_exit(work: Callable[[], dict[str, Any]], pipe: int, takes_turns: bool) -> None:
    try:
        # Whoever called us waits for these to close.
        for descriptor in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        if takes_turns:
            # Behind a stuck probe, this one waits where it can be ended. Its exit frees the lock.
            LOCK.parent.mkdir(exist_ok=True)
            fcntl.flock(os.open(LOCK, os.O_CREAT | os.O_WRONLY, 0o600), fcntl.LOCK_EX)
        with os.fdopen(pipe, "w") as file:
            json.dump(work(), file)
    finally:
        os._exit(0)


def within(seconds: float, work: Callable[[], dict[str, Any]] = read, takes_turns: bool = True) -> dict[str, Any]:
    reader, writer = os.pipe()
    if not (child := os.fork()):
        answer_and_exit(work, writer, takes_turns)
    os.close(writer)
    deadline, answer = time.monotonic() + seconds, b""
    with os.fdopen(reader, "rb", buffering=0) as pipe:
        while select.select([pipe], [], [], max(deadline - time.monotonic(), 0))[0]:
            if not (part := pipe.read(1 << 16)):
                return dict(json.loads(answer)) if answer else {"error": "NVML crashed"}
            answer += part
    os.kill(child, signal.SIGKILL)
    return {"error": f"the GPUs do not answer within {seconds:g} s"}
