"""Marks a controller that holds a restored or adopted cluster, until site.yml has started slurmctld on it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from .._base import file_set
from .._base.formats import Content, Format

PATH = Path("/var/lib/gpuhpc/takeover.json")
FORMAT = Format("marker", ("playbook", "kept", "is_complete"), "Delete it, and run the restore or the adoption again.")
DUMP = Path("/var/lib/gpuhpc/accounting.sql.gz")


def read() -> Content | None:
    return FORMAT.read(PATH) if PATH.exists() else None


def write(playbook: str, kept: dict[str, Any], is_complete: bool) -> None:
    file_set.write_together({PATH: FORMAT.serialize({"playbook": playbook, "kept": kept, "is_complete": is_complete})})
