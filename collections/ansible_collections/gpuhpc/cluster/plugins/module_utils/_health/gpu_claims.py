"""Keeps a job off a GPU that another job still has.

A controller that takes over knows nothing of the jobs that were started in the other's last seconds. It ends them
once their nodes have reported, and may hand out their GPUs before that.
"""

from __future__ import annotations

import time
from collections.abc import Collection
from pathlib import Path

from .._base import file_set, locks
from .._base.errors import ClusterError
from .._slurm import step_processes

FOLDER = Path("/run/gpuhpc/gpu-claims")
PATIENCE_SECONDS = 120


def rivals(job: str, gpus: Collection[str]) -> set[str]:
    owners = {owner for gpu in gpus if (owner := file_set.read(FOLDER / gpu)) and owner != job}
    return owners and owners & {step.job for step in step_processes.read()}


def claim(job: str, gpus: Collection[str]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        with locks.holding(FOLDER / "lock"):
            if not (others := rivals(job, gpus)):
                file_set.write_together({FOLDER / gpu: job for gpu in gpus})
                return
        if time.monotonic() > deadline:
            raise ClusterError(f"The job {min(others)} still has a GPU of the job {job}.")
        time.sleep(0.5)
