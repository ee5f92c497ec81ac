"""Judges a new configuration by what it does to the jobs: by a rehearsal, and by the rules."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from .._base.errors import ClusterError
from .._base.record_types import ClusterRecord, HostRecord
from .._rehearsal import state_copy
from .._rehearsal.rehearsal import NEW, OLD, Rehearsal
from .._rehearsal.sandbox import NoRehearsalError
from .._rehearsal.staged_conf import without
from .._slurm import job_losses, job_rules, job_updates
from .._slurm.job_losses import Loss
from .._slurm.job_rules import Layout
from .._slurm.jobs import Job
from .._slurm.slurmctld import Slurmctld
from .._slurm_conf import change_summary, conf_text, config_files, node_lines, partition_lines, topology_conf

# How long distinct requests are tried: while users can still submit, and then while they wait.
OPEN_SECONDS, GATED_SECONDS = 120, 10
UPDATE_ATTEMPTS = 3


@dataclass(frozen=True)
class Side:
    files: Mapping[str, str]
    layout: Layout

    @classmethod
    def of(cls, files: Mapping[str, str], cluster: ClusterRecord, records: Mapping[str, HostRecord]) -> Side:
        has_includes = "include" in config_files.cluster_settings(cluster["slurm_conf"])
        nodes, partitions = node_lines.compute_nodes(records), partition_lines.parse(cluster["partitions"])
        found = topology_conf.in_use(cluster, records, nodes)
        blocks = [block.nodes for block in found.groups] if found and found.is_blocks else []
        return cls(files, Layout(conf_text.file_settings(files["slurm.conf"]), nodes, partitions, has_includes, blocks))


class JobReview:
    def __init__(self, slurm: Slurmctld, conf_dir: Path, old: Side, new: Side, check_mode: bool) -> None:
        self.slurm, self.conf_dir, self.old, self.new, self.check_mode = slurm, conf_dir, old, new, check_mode
        self.remaining = {partition.name for partition in new.layout.partitions}
        self.removed = {partition.name for partition in old.layout.partitions} - self.remaining
        self.rehearsal: Rehearsal | None = None
        self.found: list[Loss] = []
        self.warnings: list[str] = []
        self.has_rehearsed = False

    @contextmanager
    def falling_back(self) -> Iterator[None]:
        try:
            yield
        except (NoRehearsalError, OSError) as error:
            self.rehearsal = None
            self.warnings.append(
                f"The change could not be rehearsed: {str(error).rstrip('.')}. "
                "Only the known ways to lose a job were checked."
            )

    def rehearse(self, stack: ExitStack, saved_since: float | None) -> None:
        folder = conf_text.state_folder(self.old.layout.settings)
        if saved_since:
            state_copy.await_save(folder, saved_since)
        files = {OLD: self.old.files, NEW: self.new.files}
        if self.check_mode and "accountingstorageenforce" not in self.old.layout.settings:
            # A check has made no accounts. The accounting role has judged the jobs by those that it would make.
            files[NEW] = {**files[NEW], "slurm.conf": without(files[NEW]["slurm.conf"], "AccountingStorageEnforce")}
        self.rehearsal = Rehearsal(stack, files, self.conf_dir, state_copy.StateCopy.take(folder))
        # It starts while the other one loads the jobs.
        self.rehearsal.empty_daemon(NEW)
        self.rehearsal.loaded(NEW)
        self.has_rehearsed = True

    def carried(self, queue: Sequence[Job]) -> dict[str, Job]:
        """The queued jobs that name a partition that goes, as they can stay."""
        named = (job for job in queue if not self.removed.isdisjoint(job.partitions))
        return job_updates.within_partitions(named, self.remaining)

    def find_losses(self, queue: Sequence[Job], saved: Sequence[Job], seconds: int) -> None:
        """`saved` are the jobs that were there before the copy. If this fails, an earlier finding stands."""
        with self.falling_back():
            if self.rehearsal:
                carried, live = self.carried(queue), {job.id for job in queue if not job.has_ended}
                loading = self.rehearsal.at_loading(job for job in saved if job.id in live and job.id not in carried)
                waiting = [job for job in queue if job.is_pending]
                self.found = [*loading, *self.rehearsal.at_starting(waiting, carried, seconds)]

    def queue_after_launches(self) -> list[Job] | None:
        queue = self.slurm.queue_after_launches()
        if launching := [job for job in queue or [] if job.is_launching]:
            self.warnings.append(
                f"The jobs {job_losses.fold_ids(launching):.200} are still in their prolog. One that stays there "
                "has not reached its node: `scontrol requeue` it."
            )
        return queue

    def changed_settings(self) -> list[str]:
        others = [name for name, text in self.new.files.items() if text != self.old.files.get(name)]
        return change_summary.describe(self.old.layout.settings, self.new.layout.settings) or others or ["a reload"]

    def carry_over(self, queue: Sequence[Job], accepted: Sequence[range]) -> None:
        # Slurm now and then refuses such an update for no reason.
        for _attempt in range(UPDATE_ATTEMPTS):
            if not (left := self.carried(queue)):
                return
            job_updates.apply({job.id: (f"Partition={job.field('Partition')}",) for job in left.values()})
            queue = self.slurm.queue() or queue
        fate = f"would fail, because Slurm refuses to take the partition {min(self.removed)} out of their lists"
        losses = [Loss(job, fate) for job in self.carried(queue).values()]
        self.warnings += job_losses.refuse(losses, accepted, self.changed_settings())

    def first_queue(self, daemons: ExitStack) -> tuple[list[Job], bool]:
        """Starts the rehearsal, if there are jobs. Returns them, and whether only the saved state told of them."""
        asked, queue = time.time(), self.slurm.whole_queue()
        is_silent = queue is None
        if queue is None or not all(job.has_ended for job in queue):
            with self.falling_back():
                self.rehearse(daemons, None if is_silent else asked)
                if queue is None and self.rehearsal:
                    queue = list(self.rehearsal.loaded(OLD).values())
        if queue is None and self.new.layout.max_job_count < self.old.layout.max_job_count:
            raise ClusterError("A lower MaxJobCount may lose jobs. slurmctld does not answer; start it first.")
        return queue or [], is_silent

    def refuse(self, losses: Sequence[Loss], accepted: Sequence[range]) -> None:
        if self.rehearsal and self.rehearsal.untried:
            self.warnings.append(
                f"The requests of the jobs {job_losses.fold_ids(self.rehearsal.untried):.200} are too many or too "
                "odd to rehearse. Only the known ways to strand them were checked."
            )
        try:
            worst_first = sorted(losses, key=lambda loss: loss.is_stranded)
            self.warnings += job_losses.refuse(worst_first, accepted, self.changed_settings())
        except ClusterError as error:
            raise ClusterError("\n".join([*self.warnings, str(error)]), **error.details) from None

    @contextmanager
    def passed(self, accepted: Sequence[range], may_strand: bool) -> Iterator[None]:
        """Refuses a change that loses jobs. Inside, no job can be submitted that the review has not seen."""
        with ExitStack() as gate:
            with ExitStack() as daemons:
                saved, is_silent = self.first_queue(daemons)
                self.find_losses(saved, saved, OPEN_SECONDS)
                queue = saved
                if not (is_silent or self.check_mode):
                    gate.enter_context(self.slurm.holding_submissions())
                    queue = self.queue_after_launches() or saved
                    if queue != saved:
                        self.find_losses(queue, saved, GATED_SECONDS)
            carried = {} if is_silent else self.carried(queue)
            losses = [*job_rules.losses(queue, carried, self.old.layout, self.new.layout), *self.found]
            self.refuse([loss for loss in losses if not (may_strand and loss.is_stranded)], accepted)
            if carried and not self.check_mode:
                self.carry_over(queue, accepted)
            yield
