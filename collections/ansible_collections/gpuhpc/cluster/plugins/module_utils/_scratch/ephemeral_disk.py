"""The module ephemeral_disk: make the ephemeral disks a host's scratch space."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from .._base.file_set import FileSet
from . import disk_identity, scratch, scratch_setup

OPTIONS: dict[str, Any] = {
    "devices": {"type": "list", "elements": "str", "default": []},
    "mount_point": {"type": "path", "required": True},
    "disk_required": {"type": "bool"},
}


def apply(module: Any) -> dict[str, Any]:
    options = module.params
    names = disk_identity.clean_names(options["devices"])
    settings = scratch.Settings(names, str(Path(options["mount_point"])), options["disk_required"])
    if missing := scratch_setup.missing_programs(scratch_setup.look(settings)):
        return {"changed": False, "has_scratch": False, "missing_programs": missing}
    outcome = scratch_setup.prepare(settings, module.check_mode)
    # Only now, so that settings which fail never reach a boot.
    stored = FileSet({scratch.SETTINGS: settings.serialize()})
    if not module.check_mode:
        stored.install()
    return {
        "changed": bool(outcome.steps or stored.after),
        "diff": [*stored.diff(), {"prepared": "\n".join(outcome.steps)}],
        "warnings": outcome.refusals,
        "has_scratch": outcome.has_scratch,
        "has_work": outcome.has_scratch and not scratch.is_laid_out(Path(settings.mount_point)),
        "summary": [
            f"scratch prepared at {settings.mount_point}"
            if outcome.has_scratch
            else "no ephemeral disk, so jobs use /tmp"
        ],
        "missing_programs": [],
    }
