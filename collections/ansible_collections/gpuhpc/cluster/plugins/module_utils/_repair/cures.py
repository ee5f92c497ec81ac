"""Resets this node's GPUs, or reboots it."""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path

from .._base import daemons
from .._base.runner import attempt, run
from .._gpu import gpu_holders, xids
from .._mig import mig_boot

# Any of them keeps a GPU from its reset. They start in this order.
GPU_SERVICES = ("nvidia-fabricmanager", *reversed(gpu_holders.MONITORS), "slurmd")
# All other nodes' jobs depend on a host that has one of these.
SERVERS = {"slurmctld": "the controller", "slurmdbd": "the controller", "nfs-server": "an NFS server"}
# Gone after a boot.
REBOOT_ASKED = Path("/run/gpuhpc/reboot-asked")
RESET_ATTEMPTS, RESET_SECONDS, SERVICE_SECONDS = 3, 300, 600


def services_to_stop() -> list[str]:
    return daemons.active(*GPU_SERVICES)


def reset(addresses: Sequence[str], services: Sequence[str]) -> str:
    """Without addresses, all GPUs. Returns what went wrong, if anything."""
    for unit in reversed(services):
        attempt(["systemctl", "stop", unit], timeout=SERVICE_SECONDS)
    chosen = ["--id=" + ",".join(f"{address}.0" for address in addresses)] if addresses else []
    # Slurm's own run of the health check may have them open.
    for _attempt in range(RESET_ATTEMPTS):
        if (result := attempt(["nvidia-smi", "--gpu-reset", *chosen], timeout=RESET_SECONDS)).ok:
            xids.since_boot(is_cleared=True)
            return ""
        time.sleep(2)
    return f"the reset failed ({' '.join(result.output.split()):.150})"


def restore_after_reset(services: Sequence[str]) -> None:
    for unit in services:
        if unit != "slurmd":
            attempt(["systemctl", "start", unit], timeout=SERVICE_SECONDS)
    try:
        if mig_boot.LAYOUT.exists():
            mig_boot.recreate()
    finally:
        run(["systemctl", "restart", "slurmd"], timeout=SERVICE_SECONDS)


def what_forbids_a_reboot() -> str | None:
    for unit, kind in SERVERS.items():
        if any(attempt(["systemctl", question, unit]).ok for question in ("is-active", "is-enabled")):
            return kind
    return None


def reboot() -> None:
    run(["systemctl", "--no-block", "reboot"])
