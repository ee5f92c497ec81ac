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
from .._base.runner import attempt
from .._slurm import host_slurm, step_processes

FOLDER = Path("/run/gpuhpc/gpu-claims")
PATIENCE_SECONDS = 120
# Longer than a takeover takes.
RECENT_SECONDS = 600


def forgotten() -> set[str]:
    """The jobs that were lately given a GPU here, and that the controller does not know to be here."""
    recent = (path for path in FOLDER.glob("[0-9]*") if time.time() - path.stat().st_mtime < RECENT_SECONDS)
    if not (alive := {path.read_text() for path in recent} & {step.job for step in step_processes.read()}):
        return set()
    known = attempt(["squeue", "--all", "--noheader", f"--nodelist={host_slurm.node_name()}", "--format=%A"])
    return alive - set(known.stdout.split())


def rivals(job: str, gpus: Collection[str]) -> set[str]:
    owners = {owner for gpu in gpus if (owner := file_set.read(FOLDER / gpu)) and owner != job}
    return owners and owners & {step.job for step in step_processes.read()}


def claim(job: str, gpus: Collection[str]) -> None:
    """Until a node has registered with a new controller, Slurm names no GPUs to its prolog."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        unknown = set() if gpus else forgotten()
        with locks.holding(FOLDER / "lock"):
            if not (others := unknown or rivals(job, gpus)):
                file_set.write_together({FOLDER / gpu: job for gpu in gpus})
                return
        if time.monotonic() > deadline:
            raise ClusterError(f"The job {min(others)} may still have a GPU of the job {job}.")
        time.sleep(0.5)
