"""Brings slurmdbd's cluster, accounts and members in line with the settings. Works before slurmctld has ever run."""

from __future__ import annotations

import grp
import os
import pwd
import re
import tempfile
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from .._base import file_set
from .._base.errors import ClusterError
from .._base.records import RecordStore
from .._base.runner import attempt, run
from .._host.host_system import lookup
from .._slurm import job_losses, job_updates
from .._slurm.slurmctld import Slurmctld, forget_cluster_id
from .._slurm_conf import conf_text, config_files
from .._slurm_conf.conf_text import Settings
from . import account_plan, accounting_settings, database, queued_jobs
from .account_plan import Limits, Stored

HOMES = Path("/home")
SLURM_CONF = Path("/etc/slurm/slurm.conf")
# After an upgrade, slurmdbd converts its tables before it answers.
PATIENCE_SECONDS = 3600
CHECK_SECONDS = 20
NEWS_SECONDS = 10
POSTPONED = (
    "`sacctmgr {}` waits, because the database takes some ended jobs for active. "
    "If that lasts, end them with `sacctmgr show runawayjobs`."
)


class Outcome(NamedTuple):
    commands: list[list[str]]
    warnings: list[str]


class Sacctmgr:
    def __init__(self, folder: str, cluster: str, port: str) -> None:
        conf = Path(folder, "slurm.conf")
        conf.write_text(
            f"ClusterName={cluster}\nSlurmctldHost=localhost\nAccountingStorageHost=localhost\n"
            f"AccountingStorageType=accounting_storage/slurmdbd\nAccountingStoragePort={port}\n"
        )
        self.cluster, self.environment = cluster, {"SLURM_CONF": str(conf)}

    def change(self, arguments: list[str]) -> bool:
        """Returns False for a removal that must wait, because the database knows of jobs that slurmctld does not."""
        try:
            run(["sacctmgr", "--immediate", *arguments], environment=self.environment)
        except ClusterError as error:
            if "Job(s) active" in str(error):
                return False
            raise
        return True

    def show(self, *arguments: str, timeout: float = 120) -> list[list[str]]:
        listing = run(["sacctmgr", "--noheader", "--parsable2", "show", *arguments], timeout, self.environment)
        return [line.split("|") for line in listing.splitlines()]

    def clusters(self, seconds: int = PATIENCE_SECONDS) -> list[str]:
        deadline = time.monotonic() + seconds
        while True:
            # slurmdbd waits for its database for ever, and its clients with it.
            database.require()
            try:
                return [row[0] for row in self.show("cluster", "format=cluster", timeout=CHECK_SECONDS)]
            except ClusterError:
                if time.monotonic() > deadline or not attempt(["systemctl", "is-active", "slurmdbd"]).ok:
                    log = attempt(["journalctl", "--unit=slurmdbd", "--lines=12", "--output=cat"]).stdout
                    raise ClusterError(f"slurmdbd does not answer. Its log ends:\n{log}") from None
                time.sleep(1)

    def stored(self) -> Stored:
        associations = {}
        cluster = f"cluster={self.cluster}"
        for account, user, share, tres in self.show("association", cluster, "format=account,user,share,grptres"):
            gpus = re.search(r"(?:^|,)gres/gpu=(\d+)", tres)
            associations[account, user] = Limits(share, int(gpus[1]) if gpus else None)
        accounts = self.show("account", "format=account,organization")
        return Stored(
            associations,
            [row[0] for row in accounts if row[1] == account_plan.ORGANIZATION],
            {row[0]: row[1] for row in self.show("user", "format=user,defaultaccount")},
            ["gres", "gpu"] in self.show("tres", "format=type,name"),
        )


def locked() -> AbstractContextManager[None]:
    """The lock that keeps a run and the timer from undoing each other's work."""
    return RecordStore(Path("/run/gpuhpc-enrolment")).locked()


def belongs_to(name: str, gid: int) -> bool:
    try:
        return gid in os.getgrouplist(name, pwd.getpwnam(name).pw_gid)
    except KeyError:
        return False


def members_of(group: str, enrolled: Collection[str] = ()) -> list[str]:
    """A group's members.

    A directory may list neither a group's members nor its users, but it always tells one user's groups.
    """
    try:
        entry = grp.getgrnam(group)
    except KeyError:
        raise ClusterError(
            f"accounting_accounts names the group {group}, which the controller does not know. No account was changed. "
            f"Correct the name, or the directory service: `getent group {group}` must list it."
        ) from None
    members = [*entry.gr_mem, *(user.pw_name for user in pwd.getpwall() if user.pw_gid == entry.gr_gid)]
    candidates = {*enrolled, *([] if entry.gr_mem else (home.name for home in HOMES.glob("*")))}
    members += [name for name in sorted(candidates.difference(members)) if belongs_to(name, entry.gr_gid)]
    return [name for name in members if re.fullmatch(accounting_settings.USER_NAME, name, re.ASCII)]


def members_after_run(group: str, enrolled: Collection[str], planned: Mapping[str, list[str]]) -> list[str]:
    """A group's members, with those whom the users role would add if this were no check."""
    is_new = group in planned and lookup(grp.getgrnam, group, "gr_gid") is None
    return [*([] if is_new else members_of(group, enrolled)), *planned.get(group, [])]


def read_slurm_conf() -> Settings:
    return conf_text.file_settings(file_set.read(SLURM_CONF) or "")


def carry_over(moves: job_updates.Updates) -> list[list[str]]:
    """Returns what it did. slurmctld learns of new members a moment after the database."""
    deadline = time.monotonic() + NEWS_SECONDS
    while (refused := job_updates.apply(moves)) and time.monotonic() < deadline:
        time.sleep(1)
    return [["scontrol", "update", f"JobId={job}", *moves[job]] for job in moves if job not in refused]


def converge(
    settings: Mapping[str, Any],
    check_mode: bool = False,
    planned: Mapping[str, list[str]] | None = None,
    lost_jobs: Sequence[range] | None = None,
) -> Outcome:
    """With `lost_jobs`, it refuses to strand any others."""
    slurm_conf = read_slurm_conf()
    if (name := conf_text.value_of(slurm_conf, "ClusterName")) not in (None, settings["cluster"]):
        raise ClusterError(f"Slurm's saved state belongs to the cluster '{name}'. Keep that name.")
    queue = Slurmctld().queue()
    jobs = [job for job in queue or [] if not job.has_ended]
    busy = {job.user for job in jobs}
    has_quota = accounting_settings.has_quota(settings["accounts"])
    was_enforced = "accountingstorageenforce" in slurm_conf
    with tempfile.TemporaryDirectory() as folder:
        slurmdbd = Sacctmgr(folder, settings["cluster"], settings["port"])
        is_new = settings["cluster"] not in slurmdbd.clusters(CHECK_SECONDS if check_mode else PATIENCE_SECONDS)
        stored = slurmdbd.stored()
        enrolled = {user for _account, user in stored.associations if user}
        goal = account_plan.wanted(
            settings["accounts"], lambda group: members_after_run(group, enrolled, planned or {})
        )
        losses = queued_jobs.losses(jobs, stored, goal, was_enforced) if has_quota and lost_jobs is not None else []
        warnings = job_losses.refuse(losses, lost_jobs or [], ["accounting_accounts"])
        commands = [["add", "cluster", settings["cluster"]]] if is_new else []
        commands += account_plan.commands(stored, goal, settings["cluster"], lambda user: queue is None or user in busy)
        # Otherwise a job that alone exceeds a quota would wait for ever.
        if has_quota and "DenyOnLimit" not in str(slurmdbd.show("qos", "normal", "format=flags")):
            commands.append(["modify", "qos", "normal", "set", "flags+=DenyOnLimit"])
        if check_mode:
            return Outcome(commands, warnings)
        if is_new or not config_files.uses_slurmdbd(slurm_conf):
            forget_cluster_id(slurm_conf)
        postponed = [command for command in commands if not slurmdbd.change(command)]
    commands = [command for command in commands if command not in postponed]
    warnings += [POSTPONED.format(" ".join(command)) for command in postponed]
    if queue is None or not config_files.uses_slurmdbd(slurm_conf):
        return Outcome(commands, warnings)
    # It tells the database of GPU types only when it starts.
    if is_new:
        Slurmctld().reconfigure()
    accounts = queued_jobs.accounts_after(jobs, stored, goal)
    return Outcome(commands + carry_over(queued_jobs.moves(jobs, accounts, has_quota or was_enforced)), warnings)
