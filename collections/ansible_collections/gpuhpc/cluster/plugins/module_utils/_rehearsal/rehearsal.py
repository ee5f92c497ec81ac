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
PARALLEL_SUBMISSIONS = 4


def mishap(job: Job, loaded: Job | None) -> Loss | None:
    if loaded is None:
        return Loss(job, "would vanish")
    if loaded.has_ended or (loaded.state == "COMPLETING" and job.state != "COMPLETING"):
        return Loss(job, "would fail" if job.is_pending else "would be ended while they run")
    if loaded.is_pending and not job.is_pending:
        return Loss(job, "would start again from the beginning")
    # The saved accounts can be five minutes old, so the live slurmctld knows better whether one exists.
    if loaded.is_pending and loaded.reason in DEAD_ENDS[job.has_association :] and loaded.reason != job.reason:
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
        self.objections: dict[tuple[str, ...], str] = {}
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

    def objections_of(
        self, side: str, commands: Sequence[tuple[str, ...]], deadline: float
    ) -> dict[tuple[str, ...], str]:
        """Empty for a request that is accepted. Leaves out those that cannot be spelled, or tried in time."""
        if not commands:
            return {}
        daemon = self.empty_daemon(side)
        daemon.wait()

        def submit(command: tuple[str, ...]) -> str | None:
            if time.monotonic() > deadline:
                return None
            return "" if (result := daemon.attempt(command)).ok else submissions.objection(result.stderr)

        with ThreadPoolExecutor(PARALLEL_SUBMISSIONS) as pool:
            answers = dict(zip(commands, pool.map(submit, commands)))
        return {command: answer for command, answer in answers.items() if answer is not None}

    def command_of(self, job: Job) -> tuple[str, ...]:
        # A job without a time limit of its own shows that of its partition, so the new one counts.
        loaded = self.loaded(NEW).get(job.id)
        timed = job.with_field("TimeLimit", loaded.field("TimeLimit") if loaded else "")
        return submissions.command(timed, self.defaults, self.node_limits)

    def at_starting(self, jobs: Sequence[Job], seconds: float) -> list[Loss]:
        """The queued jobs that Slurm would accept now, and not afterwards. It tries for that many seconds."""
        after, known, commands = self.loaded(NEW), {}, {}
        for job in jobs:
            if (key := (job.demand, after.get(job.id, job).demand, job.id in after)) not in known:
                known[key] = self.command_of(job)
            commands[job.id] = known[key]
        fresh = [command for command in dict.fromkeys(known.values()) if command not in self.objections]
        answers = self.objections_of(NEW, fresh, time.monotonic() + seconds / 2)
        refused = [command for command, answer in answers.items() if answer]
        before = self.objections_of(OLD, refused, time.monotonic() + seconds / 2)
        self.objections |= {command: "" for command, answer in answers.items() if not answer}
        self.objections |= {command: "" if answer else answers[command] for command, answer in before.items()}
        self.untried = [job for job in jobs if commands[job.id] not in self.objections]
        return [
            Loss(job, f"could never start ({answer})", is_stranded=True)
            for job in jobs
            if (answer := self.objections.get(commands[job.id]))
            and not (job.has_association and answer.startswith("Invalid account or account/partition"))
        ]
