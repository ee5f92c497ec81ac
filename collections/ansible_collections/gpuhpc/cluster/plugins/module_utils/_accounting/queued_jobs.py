"""What a change of accounts and quotas means for the jobs that are queued."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from .._slurm.job_losses import Loss
from .._slurm.jobs import Job
from .account_plan import Association, Limits, Stored

NO_MEMBER = (
    "would have no account. With a GPU quota only members of accounts may run jobs, and {} would lose theirs. Add them "
    "to accounting_accounts"
)


def quota(associations: Mapping[Association, Limits], account: str, user: str) -> float:
    limits = [associations.get((account, each), Limits()).max_gpus for each in ("", user)]
    return min((limit for limit in limits if limit is not None), default=float("inf"))


def accounts_after(jobs: Sequence[Job], stored: Stored, goal: Mapping[Association, Limits]) -> dict[str, str]:
    """By job id, the account in which it will run. Leaves out a job whose user has none."""
    known = {**stored.associations, **goal}
    first = {user: account for account, user in reversed(known)}
    result = {}
    for job in jobs:
        choices = (job.field("Account"), stored.default_accounts.get(job.user, ""), first.get(job.user, ""))
        if account := next((name for name in choices if (name, job.user) in known), None):
            result[job.id] = account
    return result


def moves(jobs: Sequence[Job], accounts: Mapping[str, str], is_enforced: bool) -> dict[str, tuple[str, ...]]:
    """The updates for queued jobs that are older than their user's account. A label of the user's stays if it may."""
    return {
        job.id: (f"Account={accounts[job.id]}",)
        for job in jobs
        if job.is_pending and not job.has_association and job.id in accounts
        if is_enforced or job.field("Account") in ("", accounts[job.id])
    }


def losses(
    jobs: Sequence[Job], stored: Stored, goal: Mapping[Association, Limits], was_enforced: bool
) -> Iterator[Loss]:
    """Once quotas are enforced."""
    accounts, after = accounts_after(jobs, stored, goal), {**stored.associations, **goal}
    for job in jobs:
        if job.id not in accounts:
            if not was_enforced and job.user != "root":
                yield Loss(job, NO_MEMBER.format(job.user), is_stranded=True)
        elif job.is_pending and job.gpu_count > (most := quota(after, accounts[job.id], job.user)):
            could_run = not was_enforced or job.gpu_count <= quota(stored.associations, accounts[job.id], job.user)
            if could_run:
                yield Loss(
                    job, f"could never start under a quota of {most} GPUs in {accounts[job.id]}", is_stranded=True
                )
