"""Tells Slurm of the jobs that this node no longer has, which it would go on showing as running.

Under ReturnToService=2 a reboot is no failure to Slurm. It misses a batch script only when the node registers, and
not within 20 s of its own start, which is when a node that lost power with it does. It never misses an allocation.
"""

from __future__ import annotations

import os
import time
from pathlib import Path

from .._base import file_set
from .._base.runner import attempt, run
from .._slurm import step_processes
from .._slurm.job_runs import STARTED
from .._slurm.slurmctld import OUR_REASON, Slurmctld

HAS_LOOKED = Path("/run/gpuhpc/looked-for-lost-jobs")
# When the last slurmctld started that had no job too many on this node.
AGREED_WITH = Path("/run/gpuhpc/agreed-with-slurmctld")
START_TICKS_FIELD = 19
# As long as Slurm itself waits for a batch script, by default.
LAUNCH_SECONDS = 20
REQUEUE_IS_DISABLED = "presently disabled"


def boot_time() -> float:
    """When process 1 started, since a container shares the kernel's boot time."""
    ticks = int(Path("/proc/1/stat").read_bytes().rpartition(b")")[2].split()[START_TICKS_FIELD])
    return time.time() - time.clock_gettime(time.CLOCK_BOOTTIME) + ticks / os.sysconf("SC_CLK_TCK")


def started_before(moment: float, name: str) -> list[str]:
    command = ["squeue", "--all", "--noheader", f"--nodelist={name}", "--format=%i %T %S"]
    rows = map(str.split, run(command, environment={"SLURM_TIME_FORMAT": "%s"}).splitlines())
    return [job for job, state, start in rows if state in STARTED and int(start) < moment]


def report_reboot(slurm: Slurmctld, name: str) -> None:
    """Tells slurmctld of the jobs that a reboot has ended.

    Once in each boot, before slurmd registers. That registration returns the node to service, and keeps a drain.
    """
    HAS_LOOKED.touch()
    # Times alone could condemn live jobs: a paused virtual machine seems to have booted later than it did.
    if not step_processes.read() and started_before(boot_time(), name):
        state = slurm.nodes(name)[name]
        slurm.set_down(name, (state.is_held and state.reason) or OUR_REASON + "rebooted under its jobs")


def without_processes(name: str) -> dict[str, str]:
    """The batch jobs whose script Slurm believes to run here, each with its reason."""
    listing = run(["squeue", "--all", "--noheader", "--states=RUNNING", f"--nodelist={name}", "--format=%A %B %r"])
    present = {step.job for step in step_processes.read()}
    rows = map(str.split, listing.splitlines())
    return {job: reason for job, host, reason, *_rest in rows if host == name and job not in present}


def seemingly_lost(jobs: dict[str, str]) -> set[str]:
    """A job has no step while it waits for its prolog. But the end of that is missed as easily as any other."""
    may_wait = step_processes.runs_prolog_or_epilog()
    return {job for job, reason in jobs.items() if not (reason == "Prolog" and may_wait)}


def requeue_after_takeover(slurm: Slurmctld, name: str) -> None:
    """A controller that takes over has missed the last launches and ends. Slurm notices late, or never."""
    started = slurm.setting("BOOT_TIME")
    if file_set.read(AGREED_WITH) == started:
        return
    if not (missing := without_processes(name)):
        file_set.write_together({AGREED_WITH: started})
    elif lost := seemingly_lost(missing):
        time.sleep(LAUNCH_SECONDS)
        for job in sorted(lost & seemingly_lost(without_processes(name))):
            if REQUEUE_IS_DISABLED in attempt(["scontrol", "requeue", job]).stderr:
                run(["scancel", job])


def report(slurm: Slurmctld, name: str) -> None:
    if HAS_LOOKED.exists():
        requeue_after_takeover(slurm, name)
    else:
        report_reboot(slurm, name)
