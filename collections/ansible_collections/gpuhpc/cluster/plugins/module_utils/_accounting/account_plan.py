"""Decides which sacctmgr commands turn Slurm's accounts into the declared ones."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

# Marks the accounts that may be removed once the inventory no longer has them.
ORGANIZATION = "gpuhpc"
# An account and a user. The account's own has "" for its user.
Association = tuple[str, str]


class Limits(NamedTuple):
    fairshare: str = "1"
    max_gpus: int | None = None


@dataclass(frozen=True)
class Stored:
    associations: Mapping[Association, Limits]
    our_accounts: Collection[str]
    default_accounts: Mapping[str, str]
    # Only slurmctld can tell the database of GPUs, and no quota can be set before that.
    knows_gpus: bool


def wanted(accounts: Mapping[str, Any], members_of: Callable[[str], list[str]]) -> dict[Association, Limits]:
    result = {}
    for name, account in accounts.items():
        result[name, ""] = Limits(str(account["fairshare"]), account["max_gpus"])
        members = [user for group in account["groups"] for user in members_of(group)]
        for user in (*members, *account["users"], *account["user_max_gpus"]):
            result[name, user] = Limits(max_gpus=account["user_max_gpus"].get(user, account["max_gpus_per_user"]))
    return result


def selector(association: Association) -> tuple[str, ...]:
    account, user = association
    return ("user", "where", f"name={user}", f"account={account}") if user else ("account", "where", f"name={account}")


def additions(stored: Stored, goal: Mapping[Association, Limits], cluster: str) -> Iterator[list[str]]:
    missing = [association for association in goal if association not in stored.associations]
    for account in dict.fromkeys(account for account, _user in missing):
        if (account, "") in missing:
            yield ["add", "account", f"name={account}", f"organization={ORGANIZATION}", cluster]
        if users := [user for name, user in missing if name == account and user]:
            yield ["add", "user", f"name={','.join(users)}", f"account={account}", cluster]


def changes(stored: Stored, goal: Mapping[Association, Limits], cluster: str) -> Iterator[list[str]]:
    for association, limits in goal.items():
        old, settings = stored.associations.get(association, Limits()), []
        # A user's own share is the admin's to set.
        if not association[1] and limits.fairshare != old.fairshare:
            settings.append(f"fairshare={limits.fairshare}")
        if stored.knows_gpus and limits.max_gpus != old.max_gpus:
            settings.append(f"GrpTRES=gres/gpu={-1 if limits.max_gpus is None else limits.max_gpus}")
        if settings:
            yield ["modify", *selector(association), cluster, "set", *settings]


def removals(
    stored: Stored, goal: Mapping[Association, Limits], cluster: str, has_jobs: Callable[[str], bool]
) -> Iterator[list[str]]:
    """The commands that remove associations. A user with jobs stays for now, or Slurm would cancel or hold them."""
    ours = {*stored.our_accounts, *(account for account, _user in goal)}
    unwanted = [each for each in stored.associations if each[0] in ours and each not in goal]
    leaving = [(account, user) for account, user in unwanted if user and not has_jobs(user)]
    staying = sorted({*stored.associations, *goal} - set(leaving))
    # Slurm removes a user's default account only as the last.
    for account, user in sorted(leaving, key=lambda each: stored.default_accounts.get(each[1]) == each[0]):
        others = [name for name, member in staying if member == user]
        if others and stored.default_accounts.get(user) == account:
            yield ["modify", "user", "where", f"name={user}", cluster, "set", f"defaultaccount={others[0]}"]
        yield ["remove", *selector((account, user)), cluster]
    in_use = {account for account, user in staying if user}
    yield from (["remove", *selector(each), cluster] for each in unwanted if not each[1] and each[0] not in in_use)


def commands(
    stored: Stored, goal: Mapping[Association, Limits], cluster_name: str, has_jobs: Callable[[str], bool]
) -> list[list[str]]:
    cluster = f"cluster={cluster_name}"
    return [
        *additions(stored, goal, cluster),
        *changes(stored, goal, cluster),
        *removals(stored, goal, cluster, has_jobs),
    ]
