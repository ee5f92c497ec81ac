"""Which Slurm and MPICH the hosts build: the lab's own, those of LAB_TARBALLS, or with LAB_DEFAULTS the roles' own."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from .commands import LabError

USES_DEFAULTS = bool(os.environ.get("LAB_DEFAULTS"))
TARBALL_NAME = re.compile(r"(slurm|mpich)-(\d[\w.]*?)\.tar\.(gz|bz2|xz)")


class Source(NamedTuple):
    version: str
    # Its place in the mirror.
    name: str
    given_file: Path | None = None


OWN = {"slurm": Source("24.11.5", "slurm-24.11.5.tar.bz2"), "mpich": Source("4.0.2", "mpich-4.0.2.tar.gz")}


def chosen() -> dict[str, Source]:
    result = dict(OWN)
    for text in filter(None, os.environ.get("LAB_TARBALLS", "").split(os.pathsep)):
        path = Path(text).expanduser()
        if not (match := TARBALL_NAME.fullmatch(path.name)) or not path.is_absolute() or not path.is_file():
            raise LabError(f"LAB_TARBALLS has {text}. Give the full path of a file named like {OWN['slurm'].name}.")
        if USES_DEFAULTS:
            raise LabError("LAB_TARBALLS and LAB_DEFAULTS contradict each other. Unset one.")
        result[match[1]] = Source(match[2], f"given/{path.name}", path)
    return result
