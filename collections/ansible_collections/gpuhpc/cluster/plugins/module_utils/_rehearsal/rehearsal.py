"""Asks Slurm itself what a new configuration does to the jobs.

One throwaway slurmctld loads a copy of the state. Another, without jobs, is offered each distinct queued request.
Whatever goes wrong there is tried under the old configuration too, and counts only if it goes well under that.
"""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from .._slurm import job_queue
from .._slurm.job_losses import Loss
from .._slurm.jobs import Job
from .._slurm_conf import conf_text
from . import staged_conf, submissions
from .sandbox import NoRehearsalError, Throwaway
from .state_copy import StateCopy

OLD, NEW = "old", "new"
# What slurmctld says of a job that it has loaded, and will never start.
DEAD_ENDS = ("InvalidAccount", "InvalidQOS", "ReservationDeleted")
NO_ACCOUNT = "Invalid account or account/partition"
PARALLEL_SUBMISSIONS = 4
Command = tuple[str, ...]


def mishap(job: Job, loaded: Job | None) -> Loss | None:
    if loaded is None:
        return Loss(job, "would vanish")
    if loaded.has_ended or (loaded.state == "COMPLETING" and job.state != "COMPLETING"):
        return Loss(job, "would fail" if job.is_pending else "would be ended while they run")
    if loaded.is_pending and not job.is_pending:
        return Loss(job, "would start again from the beginning")
    # The saved accounts can be five minutes old, so the live slurmctld knows better whether one exists.
    if loaded.reason == "InvalidAccount" and job.has_association:
        return None
    if loaded.is_pending and loaded.reason in DEAD_ENDS and loaded.reason != job.reason:
        return Loss(job, f"could never start ({loaded.reason})", is_stranded=True)
    return None


class Rehearsal:
    def __init__(
        self, stack: ExitStack, files: Mapping[str, Mapping[str, str]], conf_dir: Path, state: StateCopy
    ) -> None:
        """`files` has the OLD and the NEW configuration. The daemons end with `stack`."""
        self.stack, self.files, self.conf_dir, self.state = stack, files, conf_dir, state
        self.has_accounts = staged_conf.uses_database(files[OLD]["slurm.conf"])
        if self.has_accounts and "assoc_mgr_state" not in state.files:
            raise NoRehearsalError("slurmctld has not saved its accounts yet")
        self.defaults = submissions.defaults_in(conf_text.file_settings(files[OLD]["slurm.conf"]))
        self.node_limits = submissions.node_limits_in(
            conf_text.file_settings(each["slurm.conf"]) for each in files.values()
        )
        self.queues: dict[str, dict[str, Job]] = {}
        self.empty_daemons: dict[str, Throwaway] = {}
        self.answers: dict[str, dict[Command, str]] = {OLD: {}, NEW: {}}
        self.untried: list[Job] = []

    def loaded(self, side: str) -> dict[str, Job]:
        if side not in self.queues:
            with ExitStack() as stack:
                daemon = Throwaway(stack, self.files[side], self.conf_dir, self.state, self.has_accounts)
                self.queues[side] = {job.id: job for job in job_queue.read_all(daemon.run)}
        return self.queues[side]

    def empty_daemon(self, side: str) -> Throwaway:
        if side not in self.empty_daemons:
            files = {**self.files[side], "slurm.conf": staged_conf.for_submissions(self.files[side]["slurm.conf"])}
            state = self.state.without_jobs()
            self.empty_daemons[side] = Throwaway(self.stack, files, self.conf_dir, state, self.has_accounts)
        return self.empty_daemons[side]

    def at_loading(self, jobs: Iterable[Job]) -> list[Loss]:
        after = self.loaded(NEW)
        found = [loss for job in jobs if (loss := mishap(job, after.get(job.id)))]
        before = self.loaded(OLD) if found else {}
        # Against the copy's own view, because the job may have started or ended since.
        losses = [mishap(then, after.get(then.id)) for loss in found if (then := before.get(loss.job.id))]
        return [loss for loss in losses if loss and not loss.job.has_ended]

    def offer(self, side: str, commands: Iterable[Command], seconds: float) -> None:
        """Notes Slurm's objections, which are empty for a request that it accepts."""
        if not (fresh := [command for command in dict.fromkeys(commands) if command not in self.answers[side]]):
            return
        daemon = self.empty_daemon(side)
        daemon.wait()
        deadline = time.monotonic() + seconds

        def submit(command: Command) -> str | None:
            if time.monotonic() > deadline:
                return None
            return "" if (result := daemon.attempt(command)).ok else submissions.objection(result.stderr)

        with ThreadPoolExecutor(PARALLEL_SUBMISSIONS) as pool:
            answers = zip(fresh, pool.map(submit, fresh))
            self.answers[side].update((command, answer) for command, answer in answers if answer is not None)

    def commands_of(self, jobs: Iterable[Job], loaded: Mapping[str, Job]) -> dict[str, Command]:
        """A job without a time limit of its own shows its partition's, so the limit is that of the `loaded` job."""
        known: dict[object, Command] = {}
        commands = {}
        for job in jobs:
            seen = loaded.get(job.id)
            if (key := (job.demand, seen and seen.demand)) not in known:
                limit = seen.field("TimeLimit") if seen and seen.partitions == job.partitions else ""
                timed = job.with_field("TimeLimit", limit)
                known[key] = submissions.command(timed, self.defaults, self.node_limits)
            commands[job.id] = known[key]
        return commands

    def at_starting(self, jobs: Sequence[Job], carried: Mapping[str, Job], seconds: float) -> list[Loss]:
        """The queued jobs that Slurm would accept now, and not afterwards. It tries for that many seconds."""
        after = self.commands_of([carried.get(job.id, job) for job in jobs], self.loaded(NEW))
        self.offer(NEW, after.values(), seconds / 2)
        objections = {job.id: self.answers[NEW].get(after[job.id]) for job in jobs}
        refused = [
            job
            for job in jobs
            if (objection := objections[job.id]) and not (job.has_association and objection.startswith(NO_ACCOUNT))
        ]
        before = self.commands_of(refused, {job.id: job for job in refused})
        self.offer(OLD, before.values(), seconds / 2)
        self.untried = [job for job in jobs if objections[job.id] is None]
        self.untried += [job for job in refused if before[job.id] not in self.answers[OLD]]
        return [
            Loss(job, f"could never start ({objections[job.id]})", is_stranded=True)
            for job in refused
            if self.answers[OLD].get(before[job.id]) == ""
        ]
