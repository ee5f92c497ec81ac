"""Brings slurmdbd in line with the settings, and carries the queued jobs over."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from .._base.errors import ClusterError
from .._base.records import RecordStore
from .._base.runner import attempt
from .._slurm import job_losses, job_updates
from .._slurm.slurmctld import Slurmctld, forget_cluster_id
from .._slurm_conf import conf_text, config_files, installed_conf
from . import accounting_settings, qos_grants, submit_notes
from .policy_plan import Plan
from .sacctmgr import CHECK_SECONDS, PATIENCE_SECONDS, Sacctmgr

NEWS_SECONDS = 10
POSTPONED = (
    "`sacctmgr {}` waits, because the database takes some ended jobs for active. "
    "If that lasts, end them with `sacctmgr show runawayjobs`."
)


class Outcome(NamedTuple):
    commands: list[list[str]]
    warnings: list[str]


def locked() -> AbstractContextManager[None]:
    """The lock that keeps a run and the timer from undoing each other's work."""
    return RecordStore(Path("/run/gpuhpc-enrolment")).locked()


def last_settings() -> dict[str, Any]:
    try:
        return accounting_settings.read()
    except ClusterError:
        # This run writes them anew.
        return {}


def updates(moves: job_updates.Updates, refused: Collection[str] = ()) -> list[list[str]]:
    return [["scontrol", "update", f"JobId={job}", *moves[job]] for job in moves if job not in refused]


def carry_over(moves: job_updates.Updates) -> list[list[str]]:
    """Returns what it did. slurmctld learns of new members a moment after the database."""
    deadline = time.monotonic() + NEWS_SECONDS
    while (refused := job_updates.apply(moves)) and time.monotonic() < deadline:
        time.sleep(1)
    return updates(moves, refused)


def await_members(names: Collection[str]) -> None:
    deadline = time.monotonic() + NEWS_SECONDS
    while names and time.monotonic() < deadline:
        known = attempt(["scontrol", "show", "assoc_mgr", "flags=users"]).stdout
        if names := [name for name in names if f"UserName={name}(" not in known]:
            time.sleep(0.2)


def converge(
    settings: Mapping[str, Any],
    check_mode: bool = False,
    planned: Mapping[str, list[str]] | None = None,
    lost_jobs: Sequence[range] | None = None,
    applicants: Collection[str] = (),
) -> Outcome:
    """With `lost_jobs`, it refuses to strand any others."""
    slurm_conf = installed_conf.settings()
    if (name := conf_text.value_of(slurm_conf, "ClusterName")) not in (None, settings["cluster"]):
        raise ClusterError(f"Slurm's saved state belongs to the cluster '{name}'. Keep that name.")
    queue, grants = Slurmctld().queue(), qos_grants.read()
    is_live = queue is not None and config_files.uses_slurmdbd(slurm_conf)
    with tempfile.TemporaryDirectory() as folder:
        slurmdbd = Sacctmgr(folder, settings["cluster"], settings["port"])
        is_new = settings["cluster"] not in slurmdbd.clusters(CHECK_SECONDS if check_mode else PATIENCE_SECONDS)
        has_grants = bool(grants) or accounting_settings.is_enforced(settings["accounts"], settings.get("qos", {}))
        stored = slurmdbd.stored(has_grants)
        plan = Plan(settings, last_settings(), stored, grants, slurm_conf, queue, planned or {}, applicants)
        losses = [] if lost_jobs is None else plan.losses()
        warnings = job_losses.refuse(losses, lost_jobs or [], ["accounting_accounts or accounting_qos"])
        warnings += plan.warnings()
        commands = [["add", "cluster", settings["cluster"]]] * is_new + plan.commands()
        if check_mode:
            return Outcome(commands + updates(plan.moves() if is_live else {}), warnings)
        if is_new or not config_files.uses_slurmdbd(slurm_conf):
            forget_cluster_id(slurm_conf)
        # First, so that no grant of a killed run is taken for the admin's.
        qos_grants.write(grants | plan.new_grants)
        postponed = [command for command in commands if not slurmdbd.change(command)]
    qos_grants.write(grants & plan.grants | plan.new_grants)
    submit_notes.write(sorted({*stored.qos, *plan.qos}), plan.stopped())
    commands = [command for command in commands if command not in postponed]
    warnings += [POSTPONED.format(" ".join(command)) for command in postponed]
    if not is_live:
        return Outcome(commands, warnings)
    # It tells the database of GPU types only when it starts.
    if is_new:
        Slurmctld().reconfigure()
    await_members({user for _account, user in plan.goal if user and user not in stored.default_accounts})
    return Outcome(commands + carry_over(plan.moves()), warnings)


def enrol() -> Outcome:
    """With the settings of the last run."""
    with locked(), submit_notes.applicants() as applicants:
        return converge(accounting_settings.read(), applicants=applicants)
