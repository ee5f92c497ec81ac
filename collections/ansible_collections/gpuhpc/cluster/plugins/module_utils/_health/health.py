"""Finds a node's faults, and drains or resumes it by them."""

from __future__ import annotations

import time
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from .._base import file_set
from .._base.runner import attempt
from .._gpu import device_files, gpu_probe, nvlink, xids
from .._scratch import scratch
from .._slurm import drain_owners
from .._slurm.slurmctld import Slurmctld

CHECKS = ("nvml", "gpu_count", "device_files", "ecc", "row_remapping", "xid", "nvlink", "fabric_manager", "scratch")
# Who held the node at the last look. Slurm forgets that when it rejects the node's hardware.
HOLDER = Path("/var/lib/gpuhpc/held-for")
METRICS_NAME = "gpuhpc.prom"
Faults = dict[str, list[str]]


def gpu_faults(expected: Mapping[str, Any], probe: Mapping[str, Any]) -> Faults:
    if "error" in probe:
        return {"nvml": [probe["error"]]}
    gpus = list(enumerate(probe["gpus"]))
    is_short = len(gpus) < expected["gpus"]
    link_loss = None
    if "nvlink" in probe and not is_short:
        link_loss = nvlink.loss(
            {"nvlink": expected.get("nvlink", {})}, {"gpus": probe["gpus"], "nvlink": probe["nvlink"]}
        )
    return {
        "nvml": [f"GPU {index} fails ({gpu['error']})" for index, gpu in gpus if "error" in gpu],
        "gpu_count": [f"{len(gpus)} of {expected['gpus']} recorded GPUs found"] if is_short else [],
        "ecc": [f"GPU {index} has uncorrected ECC errors" for index, gpu in gpus if gpu.get("ecc_errors")],
        "row_remapping": [f"GPU {index} failed to remap a row" for index, gpu in gpus if gpu.get("remapping_failed")],
        "nvlink": [link_loss] if link_loss else [],
    }


def fabric_manager_faults() -> list[str]:
    state = attempt(["systemctl", "show", "--property=UnitFileState,ActiveState", "nvidia-fabricmanager"], timeout=10)
    words = state.stdout.split()
    is_down = "UnitFileState=enabled" in words and "ActiveState=active" not in words
    return ["Fabric Manager does not run"] if is_down else []


def examine(expected: Mapping[str, Any], fatal_xids: Collection[int], seconds: float, remember: bool = True) -> Faults:
    faults: Faults = {"scratch": [scratch.MISSING] if scratch.is_missing() else []}
    if expected["gpus"]:
        faults |= gpu_faults(expected, gpu_probe.within(seconds))
        faults["device_files"] = device_files.faults(remember)
        faults["xid"] = xids.faults(fatal_xids, remember)
        # Images carry it to hosts without a switch, where it cannot start.
        faults["fabric_manager"] = fabric_manager_faults() if expected["has_nvswitch"] else []
    return {check: faults.get(check, []) for check in CHECKS}


def texts(faults: Faults) -> list[str]:
    return [text for found in faults.values() for text in found]


def write_metrics(folder: Path, faults: Faults) -> None:
    lines = [
        "# HELP gpuhpc_health_faults Faults that a check found.",
        "# TYPE gpuhpc_health_faults gauge",
        *(f'gpuhpc_health_faults{{check="{check}"}} {len(found)}' for check, found in faults.items()),
        "# HELP gpuhpc_health_timestamp_seconds When the checks last ran.",
        "# TYPE gpuhpc_health_timestamp_seconds gauge",
        f"gpuhpc_health_timestamp_seconds {time.time():.0f}",
    ]
    file_set.write_together({folder / METRICS_NAME: "\n".join(lines) + "\n"})


def settle(slurm: Slurmctld, name: str, faults: list[str]) -> None:
    """Drains or resumes the node for its faults. slurmd runs this before it registers, and at each interval."""
    state, remembered = slurm.nodes(name)[name], file_set.read(HOLDER)
    if reason := drain_owners.wanted_reason(state, faults, remembered, change_is_over=False):
        slurm.set_drain([name], reason)
    elif reason == "":
        slurm.lift_drain([name])
    if not drain_owners.is_rejection(state) and (holder := drain_owners.holder(state, None)) != remembered:
        file_set.write_together({HOLDER: holder})
