"""Finds the processes of ended jobs that still hold a GPU."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from .._gpu import gpu_holders
from .._slurm import step_processes
from .faults import BLOCKING, REBOOT, Fault
from .known_gpus import Gpus

# From the root, for users name the cgroups of their own sessions. Under v2, Slurm 26.05 names a job's by its SLUID.
JOB_CGROUP = re.compile(
    rb"^(?:\d+:freezer:/slurm[^/\n]*/uid_\d+|0::/(?!user\.slice/)[^/\n]+\.slice/[^/\n]*slurmstepd\.scope)"
    rb"/(job_\d+|s[0-9A-Z]{13})(?:/|$)",
    re.MULTILINE,
)


def job_of(process: Path) -> str | None:
    # It may end meanwhile.
    with suppress(OSError):
        if match := JOB_CGROUP.search((process / "cgroup").read_bytes()):
            return match[1].decode()
    return None


def faults(known: Gpus) -> list[Fault]:
    jobs = {process: job for process in step_processes.PROCESSES.glob("[0-9]*") if (job := job_of(process))}
    # Afterwards, so that a job which starts meanwhile is among them.
    steps = step_processes.read() if jobs else []
    live = {name for step in steps for name in (f"job_{step.job}", job_of(step_processes.PROCESSES / str(step.pid)))}
    held = {
        minor: process.name
        for process, job in jobs.items()
        if job not in live
        for minor in gpu_holders.open_minors(process)
    }
    # Not by its name, which a user chooses.
    text = "GPU {} is held by process {} of an ended job".format
    return [
        Fault("leftovers", text(index, held[gpu["minor"]]), BLOCKING, REBOOT, gpu["uuid"])
        for index, gpu in enumerate(known)
        if gpu["minor"] in held
    ]
