"""What the controller keeps of the accounting role's variables, for its timers."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._base import nested_values
from .._base.errors import ClusterError
from .._base.formats import Format

PATH = Path("/etc/gpuhpc/accounting.json")
FORMAT = Format(
    "settings file",
    ("cluster", "port", "database", "dump_folder", "dumps_kept", "accounts"),
    "Run site.yml on the controller to write it again.",
)
ACCOUNT_KEYS = ("groups", "users", "fairshare", "max_gpus", "max_gpus_per_user", "user_max_gpus")
# sacctmgr has no quoting for a comma, a space or an equals sign.
USER_NAME = r"\w[\w.@$-]{0,254}"
GROUP_NAME = r"\w[\w.@$ -]{0,254}"


def parse_account(where: str, value: Any) -> dict[str, Any]:
    account = nested_values.entries(where, value, ACCOUNT_KEYS)
    quotas = nested_values.entries(f"{where}.user_max_gpus", account.get("user_max_gpus"))
    return {
        "groups": nested_values.names(f"{where}.groups", account.get("groups"), GROUP_NAME),
        "users": nested_values.names(f"{where}.users", account.get("users"), USER_NAME),
        "fairshare": nested_values.number(f"{where}.fairshare", account.get("fairshare"), least=1) or 1,
        **{key: nested_values.number(f"{where}.{key}", account.get(key)) for key in ("max_gpus", "max_gpus_per_user")},
        "user_max_gpus": {
            nested_values.name(f"{where}.user_max_gpus", user, USER_NAME): nested_values.number(
                f"{where}: {user}", quota
            )
            for user, quota in quotas.items()
        },
    }


def parse_accounts(value: Any) -> dict[str, Any]:
    accounts = nested_values.entries("accounting_accounts", value)
    if "root" in accounts:
        raise ClusterError("accounting_accounts: Slurm reserves the name root. Use another.")
    return {
        nested_values.name("accounting_accounts", name, r"[a-z0-9][a-z0-9_.-]{0,63}"): parse_account(
            f"accounting_accounts.{name}", account
        )
        for name, account in accounts.items()
    }


def has_quota(accounts: Mapping[str, Any]) -> bool:
    return any(
        quota is not None
        for account in accounts.values()
        for quota in (account["max_gpus"], account["max_gpus_per_user"], *account["user_max_gpus"].values())
    )


def read() -> dict[str, Any]:
    return FORMAT.read(PATH)
