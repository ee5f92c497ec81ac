"""Lets processes take turns."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Whoever can read the file can take the lock.
MODE = 0o600


@contextmanager
def holding(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with os.fdopen(os.open(path, os.O_CREAT | os.O_WRONLY, MODE), "w") as lock:
        if path.stat().st_mode & 0o777 != MODE:
            path.chmod(MODE)
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
