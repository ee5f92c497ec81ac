"""The module user_admission: tell Slurm of new users and group members now, which would take it up to an hour."""

from __future__ import annotations

import pwd
import re
from typing import Any

from .._accounting import account_sync, accounting_settings, database
from .._base.runner import attempt
from .._host.host_system import lookup
from .._slurm.slurmctld import Slurmctld
from .._slurm_conf import installed_conf
from .._users import user_accounts

OPTIONS: dict[str, Any] = {
    "enrol": {"type": "bool", "default": True},
    "planned_members": {"type": "dict", "default": {}},
}
NO_UID = 4294967294


def has_stale_users() -> bool:
    """slurmctld keeps the members of a partition's groups, and that an enrolled name had no uid."""
    if "allowgroups=" in str(installed_conf.settings().get("partitionname")).lower():
        return True
    unknown = re.findall(
        rf"UserName=(\S+)\({NO_UID}\)", attempt(["scontrol", "show", "assoc_mgr", "flags=users"]).stdout
    )
    return any(lookup(pwd.getpwnam, name, "pw_name") for name in unknown)


def enrol(module: Any) -> account_sync.Outcome:
    if cause := database.is_away():
        return account_sync.Outcome([], [f"New users join their accounts once the database answers: {cause}"])
    if module.check_mode:
        return account_sync.converge(accounting_settings.read(), True, module.params["planned_members"])
    return account_sync.enrol()


def apply(module: Any) -> dict[str, Any]:
    commands, warnings = enrol(module) if module.params["enrol"] and accounting_settings.PATH.exists() else ([], [])
    summary, slurm = ["Slurm's accounts given their members"] * bool(commands), Slurmctld()
    if user_accounts.CHANGED.exists() and slurm.is_running() and has_stale_users():
        summary.append("slurmctld reconfigured for the users")
        if not module.check_mode:
            with slurm.holding_submissions():
                slurm.queue_after_launches()
                slurm.reconfigure()
    if not module.check_mode:
        user_accounts.CHANGED.unlink(missing_ok=True)
    diff = {"prepared": "\n".join(map(" ".join, commands))}
    return {"changed": bool(summary), "summary": summary, "warnings": warnings, "diff": diff}
