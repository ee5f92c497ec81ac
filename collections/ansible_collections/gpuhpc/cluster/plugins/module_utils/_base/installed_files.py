"""Reads the files that the roles write, so that one which is right costs no further call to its host."""

from __future__ import annotations

import hashlib
import stat
from contextlib import suppress
from pathlib import Path

# A file elsewhere is still kept, only slower.
PATTERNS = (
    "etc/*/*gpuhpc*",
    "etc/*/*.d/*gpuhpc*",
    "etc/chrony.conf",
    "etc/chrony/chrony.conf",
    "etc/systemd/system/*gpuhpc*",
    "etc/systemd/system/*.d/*gpuhpc*",
    "etc/slurm/hooks/*",
    "etc/slurm/hooks/*/*",
    "opt/gpuhpc/modulefiles/*/*",
    "opt/gpuhpc/module-command",
    "opt/mpich/*/bin/mpiexec",
    "opt/mpich/*/bin/mpirun",
    "usr/local/sbin/gpuhpc-*",
    "var/lib/gpuhpc/driver.json",
)
LARGEST = 4 << 20


def fingerprint(content: bytes, mode: int, uid: int = 0, gid: int = 0) -> str:
    return f"{hashlib.sha256(content).hexdigest()} {mode:04o} {uid}:{gid}"


def read(root: Path = Path("/")) -> dict[str, str]:
    """Only what every user may read, because facts get into logs and caches."""
    found = {}
    for path in (path for pattern in PATTERNS for path in root.glob(pattern)):
        # Another run's staged file may be gone by now.
        with suppress(FileNotFoundError):
            info = path.lstat()
            if stat.S_ISREG(info.st_mode) and info.st_mode & stat.S_IROTH and info.st_size <= LARGEST:
                found[str(path)] = fingerprint(path.read_bytes(), stat.S_IMODE(info.st_mode), info.st_uid, info.st_gid)
    return found
