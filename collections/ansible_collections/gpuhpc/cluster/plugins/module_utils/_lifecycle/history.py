"""The summaries of the last runs that changed something, kept beside the records."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._base import file_set
from .._base.formats import Format
from .._base.records import RecordStore

PATH = RecordStore().folder / "history.json"
FORMAT = Format("history", ("runs",), "Delete it; nothing but status.yml reads it.")
MOST_RUNS = 200


def read(path: Path = PATH) -> list[dict[str, Any]]:
    return list(FORMAT.read(path)["runs"]) if path.exists() else []


def add(run: Mapping[str, Any], path: Path = PATH) -> None:
    with RecordStore(path.parent).locked():
        file_set.write_together({path: FORMAT.serialize({"runs": [*read(path), run][-MOST_RUNS:]})})
