"""The module slurm_folders: has systemd-tmpfiles make Slurm's folders and links, if one is not as its line says."""

from __future__ import annotations

import os
import stat
from pathlib import Path
from typing import Any

from .._base import file_set
from .._base.runner import run

OPTIONS: dict[str, Any] = {"rules": {"type": "path", "required": True}}


def is_kept(line: str) -> bool:
    """Whether a tmpfiles rule holds. systemd-tmpfiles has a dry run only from release 256 on."""
    kind, name, *fields = line.split()
    path = Path(name)
    if kind == "L":
        return os.path.lexists(path)
    if kind == "L+":
        return path.is_symlink() and str(path.readlink()) == fields[-1]
    try:
        return path.is_dir() and [f"{stat.S_IMODE(path.stat().st_mode):04o}", path.owner(), path.group()] == fields
    except KeyError:
        return False


def unkept(rules: Path) -> list[str]:
    lines = [line for line in (file_set.read(rules) or "").splitlines() if line.startswith(("d /", "L /", "L+ /"))]
    return [line.split()[1] for line in lines if not is_kept(line)]


def apply(module: Any) -> dict[str, Any]:
    rules = Path(module.params["rules"])
    paths = unkept(rules)
    if paths and not module.check_mode:
        run(["systemd-tmpfiles", "--create", str(rules)])
        # It leaves alone a folder that a site has replaced with a link.
        paths = sorted(set(paths) - set(unkept(rules)))
    return {"changed": bool(paths), "diff": {"prepared": "\n".join(f"make {path}" for path in paths)}}
