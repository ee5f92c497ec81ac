"""Lets a job that lost its GPU start before all others, and sooner than after Slurm's two minutes."""

from __future__ import annotations

from collections.abc import Collection

from .._base.runner import attempt
from .._health.job_rescue import RESERVATION
from .._slurm import job_runs, reservations

# The highest that scontrol takes.
PRIORITY = 4294967293
# slurmd refuses a launch in the very second in which it revoked the last one.
START = "now+2"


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
