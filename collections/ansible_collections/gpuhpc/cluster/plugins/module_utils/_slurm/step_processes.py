"""Finds the steps that run on this host by their processes, so that it needs no controller."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PROCESSES = Path("/proc")
SLURMD_UID = 0


class Step(NamedTuple):
    job: str
    is_extern: bool
    has_children: bool
    pid: int


def read() -> list[Step]:
    titles, parents = {}, set()
    for process in PROCESSES.glob("[0-9]*"):
        # It may end meanwhile.
        with suppress(FileNotFoundError, ProcessLookupError):
            status = (process / "status").read_bytes()
            parents.update(re.findall(rb"^PPid:\t(\d+)$", status, re.MULTILINE))
            # Any user can give a process that title, also one that is set-uid.
            if re.search(rb"^Uid:\t%d\t" % SLURMD_UID, status, re.MULTILINE):
                titles[process.name.encode()] = (process / "cmdline").read_bytes()
    # Under cgroup v2 an idle node has `slurmstepd infinity`.
    found = {pid: re.match(rb"slurmstepd: \[(\d{1,10})\.(extern)?", title) for pid, title in titles.items()}
    return [Step(step[1].decode(), bool(step[2]), pid in parents, int(pid)) for pid, step in found.items() if step]


def running_jobs() -> list[str]:
    """A step that has ended only waits to report that."""
    return sorted({step.job for step in read() if step.has_children and not step.is_extern})


def runs_prolog_or_epilog() -> bool:
    for process in PROCESSES.glob("[0-9]*"):
        with suppress(OSError):
            is_slurmds = process.stat().st_uid == SLURMD_UID
            if is_slurmds and re.search(rb"SLURM_SCRIPT_CONTEXT=\w+log_slurmd\0", (process / "environ").read_bytes()):
                return True
    return False
