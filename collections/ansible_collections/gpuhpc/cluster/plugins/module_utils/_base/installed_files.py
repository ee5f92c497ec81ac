"""Reads the files that the roles write, so that one which is right costs no further call to its host."""

from __future__ import annotations

import grp
import hashlib
import pwd
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

LARGEST = 4 << 20
NOT_OURS = "no plain file of ours"


def fingerprint(content: bytes, mode: int, owner: str = "root", group: str = "root") -> str:
    return f"{hashlib.sha256(content).hexdigest()} {mode:04o} {owner}:{group}"


def describe(path: Path) -> str:
    info = path.lstat()
    if not stat.S_ISREG(info.st_mode) or info.st_size > LARGEST:
        return NOT_OURS
    try:
        owner, group = pwd.getpwuid(info.st_uid).pw_name, grp.getgrgid(info.st_gid).gr_name
    except KeyError:
        return NOT_OURS
    return fingerprint(path.read_bytes(), stat.S_IMODE(info.st_mode), owner, group)


def read(patterns: Iterable[str], root: Path = Path("/")) -> dict[str, str]:
    """The fingerprints of matching files. Only of those that all may read, because facts get into logs and caches."""
    found = {}
    for path in (path for pattern in patterns for path in root.glob(pattern.lstrip("/"))):
        # Another run's staged file may be gone by now.
        with suppress(FileNotFoundError):
            if path.lstat().st_mode & stat.S_IROTH and (description := describe(path)) != NOT_OURS:
                found[str(path)] = description
    return found
