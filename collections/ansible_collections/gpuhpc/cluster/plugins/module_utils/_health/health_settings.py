"""The health role's variables, as a node has them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .._base.formats import Format

PATH = Path("/etc/gpuhpc/health.json")


class Settings(NamedTuple):
    fatal_xids: Sequence[int] = ()
    timeout_seconds: int = 30
    metrics_folder: str = ""
    slowdown_seconds: int = 300
    mounts: Sequence[str] = ()
    skipped_checks: Sequence[str] = ()
    requeue: bool = False
    repair: bool = False


FORMAT = Format("settings file", Settings._fields, "Run site.yml on this host.")


def read() -> Settings:
    """A run with other tags may have brought this program, and not yet the file."""
    if not PATH.exists():
        return Settings()
    stored = FORMAT.read(PATH)
    return Settings(*(stored[name] for name in Settings._fields))
