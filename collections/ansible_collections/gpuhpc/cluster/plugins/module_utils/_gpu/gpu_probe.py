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
UNCORRECTED, SINCE_DRIVER_LOAD = 1, 0


def gpu_state(library: nvml.Nvml, index: int) -> dict[str, Any]:
    errors = ctypes.c_ulonglong()
    corrected, uncorrected, is_pending, has_failed = (ctypes.c_uint() for _field in range(4))
    try:
        device = library.device(index)
        library.memory_mib(device)
        library.succeeds("nvmlDeviceGetTotalEccErrors", device, UNCORRECTED, SINCE_DRIVER_LOAD, ctypes.byref(errors))
        rows = map(ctypes.byref, (corrected, uncorrected, is_pending, has_failed))
        library.succeeds("nvmlDeviceGetRemappedRows", device, *rows)
        has_mig = (library.mig_modes(device) or (False,))[0]
    except nvml.NvmlError as error:
        return {"error": str(error).partition(": ")[2]}
    return {
        "ecc_errors": errors.value,
        "remapping_failed": bool(has_failed.value),
        **({"slices": []} if has_mig else {}),
    }


def read(path: str = nvml.LIBRARY) -> dict[str, Any]:
    try:
        with nvml.opened(path) as library:
            gpus = [gpu_state(library, index) for index in range(library.number("nvmlDeviceGetCount_v2"))]
            is_whole = not any("error" in gpu for gpu in gpus)
            return {"gpus": gpus, **({"nvlink": nvlink.read_from(library)} if is_whole else {})}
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
