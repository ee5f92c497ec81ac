"""Decides which commands give a host the declared users. It deletes no account, and so no file loses its owner."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from .._base.errors import ClusterError
from .._base.formats import Content

# A day in 1970. sshd refuses an expired account, whatever key it has.
EXPIRED = "1"


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int
    comment: str = ""
    shell: str = "/bin/bash"
    groups: frozenset[str] = frozenset()
    is_expired_by_us: bool = False


def wanted_groups(users: Mapping[str, Any], record: Content, groups: Mapping[str, int]) -> dict[str, int]:
    own = {name: record["users"][name] for name in users}
    private = {
        name: ids["gid"] for name, ids in own.items() if ids["gid"] == ids["uid"] or ids["gid"] not in groups.values()
    }
    return {**{name: gid for name, gid in private.items() if gid not in record["groups"].values()}, **record["groups"]}


def conflicts(kind: str, wanted: Mapping[str, int], present: Mapping[str, int]) -> Iterator[str]:
    owners = {number: name for name, number in present.items()}
    for name, number in wanted.items():
        if present.get(name, number) != number:
            yield f"the {kind} {name} has the id {present[name]} here, and {number} in the cluster"
        elif name not in present and number in owners:
            yield f"the id {number} of the {kind} {name} is {owners[number]}'s here"


def changes(user: Mapping[str, Any] | None, granted: Collection[str], account: Account) -> list[str]:
    """The options that usermod needs for an account. Groups that the admin gave by hand stay."""
    groups = account.groups.difference(granted).union(user["groups"] if user else [])
    options = [f"--groups={','.join(sorted(groups))}"] if groups != account.groups else []
    if user is None:
        return options + ([f"--expiredate={EXPIRED}"] if not account.is_expired_by_us else [])
    options += [
        f"--{key}={user[key]}" for key in ("comment", "shell") if user[key] and user[key] != getattr(account, key)
    ]
    return options + (["--expiredate=-1"] if account.is_expired_by_us else [])


def is_free(name: str, ids: Mapping[str, Any], accounts: Mapping[str, Account], groups: Mapping[str, int]) -> bool:
    has_group = ids["gid"] in groups.values()
    return all(account.uid != ids["uid"] for account in accounts.values()) and (has_group or name not in groups)


def commands(
    users: Mapping[str, Any], record: Content, accounts: Mapping[str, Account], groups: Mapping[str, int], admin: str
) -> list[list[str]]:
    """The commands that bring the accounts up to date.

    `admin` is the user that Ansible logs in as, who is never locked out.
    """
    new_groups = wanted_groups(users, record, groups)
    uids = {name: record["users"][name]["uid"] for name in users}
    problems = [
        *conflicts("user", uids, {name: account.uid for name, account in accounts.items()}),
        *conflicts("group", new_groups, groups),
    ]
    named = {group for user in users.values() for group in user["groups"]}
    problems += [f"there is no group {name} here" for name in sorted(named - groups.keys() - new_groups.keys())]
    if problems:
        raise ClusterError(f"No account was changed: {'; '.join(problems)}. Align the ids with usermod and groupmod.")

    result = [["groupadd", f"--gid={gid}", name] for name, gid in new_groups.items() if name not in groups]
    for name, ids in record["users"].items():
        user, account = users.get(name), accounts.get(name)
        if not (user or account) and is_free(name, ids, accounts, groups):
            # A former user's queued jobs and files need the name, also on a host that is newer than the account.
            if ids["gid"] not in {*groups.values(), *new_groups.values()}:
                result.append(["groupadd", f"--gid={ids['gid']}", name])
                new_groups[name] = ids["gid"]
            options = [f"--uid={ids['uid']}", f"--gid={ids['gid']}", "--password=*", f"--expiredate={EXPIRED}"]
            result.append(["useradd", "--no-create-home", "--no-log-init", "--shell=/bin/bash", *options, name])
        if user and not account:
            account = Account(ids["uid"], ids["gid"])
            # With useradd's own "!" in place of "*", some sshd settings take the account for a locked one.
            options = [f"--uid={account.uid}", f"--gid={account.gid}", f"--shell={account.shell}", "--password=*"]
            result.append(["useradd", "--no-create-home", "--no-log-init", *options, name])
        if account and account.uid == ids["uid"] and (user or name != admin):
            options = changes(user, ids["granted_groups"] if name != admin else [], account)
            if options:
                result.append(["usermod", *options, name])
    return result
