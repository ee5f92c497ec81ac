"""The module nfs_mounts: mount shares, unless that would hide files."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from .._base import file_set
from . import nfs_mounts

OPTIONS: dict[str, Any] = {
    "server": {"type": "str"},
    "shares": {"type": "dict", "required": True},
    "options": {"type": "str", "default": "hard"},
}


def apply(module: Any) -> dict[str, Any]:
    options = module.params
    wanted = [
        nfs_mounts.Share(Path(mount_point), folder, options["server"], options["options"])
        for mount_point, folder in sorted(options["shares"].items())
    ]
    mounted, fstab = nfs_mounts.converge(wanted, file_set.read(Path("/etc/fstab")) or "", module.check_mode)
    steps = "\n".join(f"mount {share.source} {share.mount_point}" for share in mounted)
    return {"changed": bool(mounted), "fstab": fstab, "diff": {"prepared": steps}}
