"""Changes queued jobs, so that they stay runnable when the cluster changes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from .._base import hostlist
from .._base.runner import attempt
from . import job_queue
from .jobs import Job

JOBS_PER_UPDATE = 200
# By job id: settings of `scontrol update`.
Updates = Mapping[str, tuple[str, ...]]


def apply(updates: Updates) -> list[str]:
    """Returns the ids of the batches in which Slurm refused a job."""
    alike = defaultdict(list)
    for job, settings in updates.items():
        alike[settings].append(job)
    refused = []
    for settings, ids in alike.items():
        for start in range(0, len(ids), JOBS_PER_UPDATE):
            batch = ids[start : start + JOBS_PER_UPDATE]
            if not attempt(["scontrol", "update", f"JobId={','.join(batch)}", *settings]).ok:
                refused += batch
    return refused


def within_partitions(jobs: Iterable[Job], remaining: Collection[str]) -> dict[str, Job]:
    """The queued jobs that name a partition that goes and another that stays, without the first."""
    result = {}
    for job in jobs:
        kept = tuple(name for name in job.partitions if name in remaining)
        if job.is_pending and kept and kept != job.partitions:
            result[job.id] = job.with_field("Partition", ",".join(kept))._replace(partitions=kept)
    return result


def for_new_name(jobs: Iterable[Job], old: str, new: str) -> Updates:
    def renamed(names: Iterable[str]) -> str:
        return ",".join(new if name == old else name for name in names)

    updates = {}
    for job in filter(lambda job: job.is_pending, jobs):
        lists = {"ReqNodeList": job.required_nodes, "ExcNodeList": job.excluded_names}
        if settings := tuple(f"{key}={renamed(names)}" for key, names in lists.items() if old in names):
            updates[job.id] = settings
    return updates


def resubmit_untyped(partitions: Collection[str]) -> list[str]:
    """Passes queued jobs through job_submit.lua again, by an update that changes nothing. Returns those it refuses."""
    updates = {}
    for job in job_queue.read():
        if job.is_pending and job.lacks_gpu_type and set(job.partitions).intersection(partitions):
            required = [name for name in job.required_nodes if hostlist.NAME.fullmatch(name)]
            named = [f"ReqNodeList={hostlist.fold(required)}"] if required else []
            updates[job.id] = (f"ExcNodeList={job.excluded_nodes}", *named)
    return apply(updates)
