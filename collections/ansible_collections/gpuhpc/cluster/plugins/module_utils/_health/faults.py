"""A fault: what it means for jobs, and what cures it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

CHECKS = (
    *("nvml", "gpu_count", "device_files", "ecc", "row_remapping", "xid", "recovery", "slowdown", "pcie", "nvlink"),
    *("fabric_manager", "leftovers", "scratch", "shares", "root_disk", "ports", "imex"),
)
# A job on the GPU is lost; no job may start on it; jobs run, though perhaps badly.
FATAL, BLOCKING, MINOR = "fatal", "blocking", "minor"
RESET, REBOOT = "reset", "reboot"


class Fault(NamedTuple):
    check: str
    text: str
    severity: str = MINOR
    # Empty where neither helps.
    cure: str = ""
    # Its UUID; empty where no single GPU is known to be the cause.
    gpu: str = ""


def texts(faults: Iterable[Fault]) -> list[str]:
    return list(dict.fromkeys(fault.text for fault in faults))


def has_broken_gpu(faults: Iterable[Fault]) -> bool:
    return any(fault.severity != MINOR for fault in faults)


def cure_of(faults: Iterable[Fault]) -> str:
    cures = {fault.cure for fault in faults}
    return next((cure for cure in (REBOOT, RESET) if cure in cures), "")
