"""The known ways in which a configuration loses jobs. A rehearsal finds the others."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from .._slurm_conf import change_summary, conf_text
from .._slurm_conf.conf_text import Settings
from .._slurm_conf.node_lines import Node
from .._slurm_conf.partition_lines import Partition
from .job_losses import Loss
from .jobs import Job, can_run

DEFAULT_MAX_JOB_COUNT = 10000


@dataclass(frozen=True)
class Layout:
    """A configuration, as far as it decides which jobs can run."""

    settings: Settings
    nodes: Mapping[str, Node]
    partitions: Sequence[Partition]
    has_includes: bool = False
    # The nodes of each block of the topology.
    blocks: Sequence[Sequence[str]] = ()

    @property
    def max_job_count(self) -> int:
        text = conf_text.value_of(self.settings, "MaxJobCount") or ""
        return int(text) if text.isdecimal() else DEFAULT_MAX_JOB_COUNT

    def spans_too_many_blocks(self, job: Job) -> bool:
        """Slurm gives a job no more blocks than its size needs. A rehearsal cannot try the nodes that a job names."""
        if not (self.blocks and (named := set(job.required_nodes))):
            return False
        most = math.ceil(max(job.node_count, len(named)) / max(map(len, self.blocks)))
        return sum(not named.isdisjoint(block) for block in self.blocks) > most

    def time_limits(self) -> dict[str, int | None]:
        return {
            each.name: change_summary.seconds(conf_text.value_of(each.settings, "MaxTime") or "")
            for each in self.partitions
        }


def purged(queue: Sequence[Job], old: Layout, new: Layout) -> Iterator[Loss]:
    """slurmctld loads its jobs from the oldest on, ended ones too, until one less than MaxJobCount."""
    # An included file may set it.
    if new.max_job_count == old.max_job_count and new.has_includes:
        return
    count = 0
    for job in queue:
        if count + 1 < new.max_job_count:
            count += job.task_count
        elif not job.has_ended:
            yield Loss(job, f"would vanish, because Slurm remembers more jobs than MaxJobCount={new.max_job_count}")


def ended(jobs: Sequence[Job], old: Layout, new: Layout) -> Iterator[Loss]:
    partitions = {each.name for each in old.partitions} - {each.name for each in new.partitions}
    nodes = old.nodes.keys() - new.nodes.keys()
    for job in jobs:
        if gone := partitions.intersection(job.partitions):
            yield Loss(job, f"would fail. Removing the partition {min(gone)} would lose its jobs")
        elif gone := nodes.intersection(job.required_nodes):
            yield Loss(job, f"would fail without the node {min(gone)}")


def stranded(jobs: Sequence[Job], old: Layout, new: Layout) -> Iterator[Loss]:
    before, after = (can_run(jobs, each.partitions, each.nodes.values()) for each in (old, new))
    old_limits, new_limits = old.time_limits(), new.time_limits()
    for job in jobs:
        if job.id in before and job.id not in after:
            yield Loss(job, "could never start, because no node would suit them", is_stranded=True)
        elif new.spans_too_many_blocks(job) and not old.spans_too_many_blocks(job):
            yield Loss(job, "could never start, because they name nodes of too many blocks", is_stranded=True)
        elif old_limits != new_limits and is_too_long(job, old_limits, new_limits):
            yield Loss(job, "could never start, because they ask for more than MaxTime", is_stranded=True)


def is_too_long(job: Job, old: Mapping[str, int | None], new: Mapping[str, int | None]) -> bool:
    asked = change_summary.seconds(job.field("MinTime")) or change_summary.seconds(job.field("TimeLimit"))

    def exceeds(limits: Mapping[str, int | None]) -> bool:
        return all((limits[name] or asked or 0) < (asked or 0) for name in job.partitions if name in limits)

    # A job without a limit of its own shows its partition's, and follows that.
    return exceeds(new) and not exceeds(old) and asked not in map(old.get, job.partitions)


def losses(queue: Sequence[Job], carried: Mapping[str, Job], old: Layout, new: Layout) -> list[Loss]:
    """`queue` has the ended jobs too. `carried` has those that will be changed to outlive a partition."""
    live = [job for job in queue if not job.has_ended]
    waiting = [job for job in live if job.is_pending]
    return [
        *purged(queue, old, new),
        *ended([carried.get(job.id, job) for job in live], old, new),
        *stranded(waiting, old, new),
    ]
