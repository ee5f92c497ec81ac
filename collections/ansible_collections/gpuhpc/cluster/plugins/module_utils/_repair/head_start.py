"""Lets a job that lost its GPU start before all others, and sooner than after Slurm's two minutes."""

from __future__ import annotations

import time
from collections.abc import Collection, Mapping

from .._base.runner import attempt
from .._health.faults import Fault, has_broken_gpu
from .._health.job_rescue import RESERVATION, RESERVATION_MINUTES
from .._slurm import job_runs, reservations
from .._slurm.slurmctld import NodeState
from .incidents import Incident
from .turns import BUSY

# The highest that scontrol takes.
PRIORITY = 4294967293
# slurmd refuses a launch in the very second in which it revoked the last one.
START = "now+2"
# As long as a job's other nodes are kept for it.
LOOKOUT_SECONDS = RESERVATION_MINUTES * 60


class Lookout:
    """Spares slurmctld the listing of its queue while a broken GPU only waits for the admin."""

    def __init__(self) -> None:
        self.broken: dict[str, list[Fault]] = {}
        self.until = 0.0

    def expects_jobs(self, states: Mapping[str, NodeState], reports: Mapping[str, Incident]) -> bool:
        broken = {name: list(each.faults) for name, each in reports.items() if has_broken_gpu(each.faults)}
        if any(faults != self.broken.get(name) or states[name].flags & BUSY for name, faults in broken.items()):
            self.until = time.monotonic() + LOOKOUT_SECONDS
        self.broken = broken
        return time.monotonic() < self.until


def key(job: job_runs.JobRun) -> str:
    return f"{job.id}-{job.number}"


def give(raised: Collection[str], reserved: Collection[str]) -> list[str]:
    """`raised` has the runs that got it earlier. Returns those that have it now."""
    jobs = {job.id: job for job in job_runs.read()}
    waiting = {key(job): job for job in jobs.values() if job.state == "PENDING" and job.was_put_back}
    for name in waiting.keys() - set(raised):
        # Slurm refuses that for a job that its user has held meanwhile.
        attempt(["scontrol", "update", f"JobId={waiting[name].label}", f"Priority={PRIORITY}", f"StartTime={START}"])
    for name in set(raised) - waiting.keys():
        # Or it would keep that priority when its user requeues it.
        if (job := jobs.get(name.partition("-")[0])) and not job.reason.startswith("JobHeld"):
            attempt(["scontrol", "release", job.label])
    for name in (name for name in reserved if name.startswith(RESERVATION)):
        job_id, _dash, number = name.removeprefix(RESERVATION).partition("-")
        job = jobs.get(job_id)
        if not job or key(job) in raised or (job.state == "RUNNING" and str(job.number) != number):
            reservations.delete(name)
    return sorted(waiting)
