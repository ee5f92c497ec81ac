"""slurmd can close to jobs only those GPUs whose device files exist when it starts."""

from __future__ import annotations

import re
import time
from pathlib import Path

from .._base import file_set
from .._base.runner import run

DRIVERS_GPUS = Path("/proc/driver/nvidia/gpus")
DEVICES = Path("/dev")
# Exists from the moment when one is found missing, until a slurmd starts with all of them.
WERE_MISSING = Path("/run/gpuhpc/device-files-were-missing")
# systemd gives a unit's preparation 90.
PATIENCE_SECONDS = 75


def missing() -> list[str]:
    texts = [path.read_text() for path in sorted(DRIVERS_GPUS.glob("*/information"))]
    usable = "".join(text for text in texts if not re.search(r"GPU Excluded:\s*Yes", text))
    paths = [DEVICES / f"nvidia{minor}" for minor in re.findall(r"Device Minor:\s*(\d+)", usable)]
    return [str(path) for path in paths if not path.exists()]


def wait() -> None:
    """Waits a while for the GPUs' device files. slurmd starts either way, so that running jobs are not lost."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while missing() and time.monotonic() < deadline:
        time.sleep(1)
    file_set.write_together({WERE_MISSING: "" if missing() else None})


def faults(remember: bool) -> list[str]:
    if paths := missing():
        if remember:
            file_set.write_together({WERE_MISSING: ""})
        return [f"{paths[0]} is missing, so jobs cannot be kept to their own GPUs"]
    return ["slurmd has not yet seen all the GPUs' device files"] if WERE_MISSING.exists() else []


def restart_slurmd_once_they_are_back() -> None:
    """Restarts a slurmd that started without the device files. Jobs run on."""
    if WERE_MISSING.exists() and not missing():
        run(["systemctl", "try-restart", "--no-block", "slurmd"])
