"""Marks a controller that holds a restored or adopted cluster, until site.yml has started slurmctld on it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from .._base import file_set
from .._base.records import Record, read_record, serialize

PATH = Path("/var/lib/gpuhpc/takeover.json")
DUMP = Path("/var/lib/gpuhpc/accounting.sql.gz")


def read() -> Record | None:
    return read_record(PATH, {"playbook", "kept", "is_complete"}) if PATH.exists() else None


def write(playbook: str, kept: dict[str, Any], is_complete: bool) -> None:
    file_set.write_together({PATH: serialize({"playbook": playbook, "kept": kept, "is_complete": is_complete})})
