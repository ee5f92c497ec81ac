"""The module slurm_accounts: keep Slurm's accounts, their members, shares and GPU quotas."""

from __future__ import annotations

from typing import Any

from .._base.file_set import FileSet
from . import account_sync, accounting_settings

OPTIONS: dict[str, Any] = {
    "settings": {"type": "dict", "required": True},
    "planned_members": {"type": "dict", "default": {}},
}


def apply(module: Any) -> dict[str, Any]:
    settings = module.params["settings"]
    planned = module.params["planned_members"] if module.check_mode else {}
    with account_sync.locked():
        commands = [" ".join(command) for command in account_sync.converge(settings, module.check_mode, planned)]
        stored = FileSet({accounting_settings.PATH: accounting_settings.FORMAT.serialize(settings)})
        if not module.check_mode:
            stored.install()
    return {"changed": bool(commands or stored.after), "commands": commands, "diff": {"prepared": "\n".join(commands)}}
