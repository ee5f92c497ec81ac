"""The primary's /etc/slurm, on its way to the backup. Slurm ships its files to nodes, but not to a controller."""

from __future__ import annotations

import base64
import os
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from .._base import file_set
from .._base.formats import Content, Format
from .._base.runner import run
from .._slurm import host_slurm
from .._slurm_conf import controllers, installed_conf
from .pair import Member, tell

PROGRAM = Path("/usr/sbin/slurmctld")
FORMAT = Format("mirror", ("series", "key", "files"), "Delete it; the primary writes it again.")
# A node's hooks, the database's secrets, and files that are being written.
NOT_MIRRORED = re.compile(r"hooks/|slurmdbd|(.*/)?\.")


@lru_cache(maxsize=1)
def series_of(_installed_at: int) -> str:
    return ".".join(re.findall(r"\d+", run([str(PROGRAM), "-V"]))[:2])


def own_series() -> str:
    return series_of(PROGRAM.stat().st_ctime_ns) if PROGRAM.exists() else "none"


def files_in(folder: Path) -> dict[str, dict[str, Any]]:
    paths = {str(path.relative_to(folder)): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {
        name: {
            "content": base64.b64encode(path.read_bytes()).decode(),
            **{key: getattr(path.stat(), f"st_{key}") for key in ("mode", "uid", "gid")},
        }
        for name, path in paths.items()
        if not NOT_MIRRORED.match(name)
    }


def path_of(member: Member) -> Path:
    return member.messages / "mirror.json"


def publish(member: Member) -> None:
    # slurmctld writes that file whenever it has loaded its configuration.
    loads = [path.stat().st_mtime_ns for path in (member.folder / controllers.STATE).glob("last_config_lite")]
    own = {"series": own_series(), "key": host_slurm.key_mark(), "loaded_at": max(loads, default=0)}
    text = FORMAT.serialize({**own, "files": files_in(installed_conf.FOLDER)})
    if file_set.read(path_of(member)) != text:
        tell(path_of(member), text)


def read(member: Member) -> Content | None:
    return FORMAT.read(path_of(member)) if path_of(member).exists() else None


def install(files: Mapping[str, Mapping[str, Any]], folder: Path = installed_conf.FOLDER) -> None:
    present = files_in(folder)
    # slurm.conf last, so that what it includes is there.
    for name in sorted((name for name in files if files[name] != present.get(name)), key="slurm.conf".__eq__):
        path, file = folder / name, files[name]
        path.parent.mkdir(parents=True, exist_ok=True)
        staged = path.with_name(f".{path.name}.new")
        staged.touch(mode=0o600)
        staged.write_bytes(base64.b64decode(file["content"]))
        os.chown(staged, file["uid"], file["gid"])
        staged.chmod(file["mode"] & 0o777)
        staged.replace(path)
    for name in present.keys() - files.keys():
        (folder / name).unlink()
