"""The GPUs as they last all answered, because a broken one no longer tells who it is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from .._base import file_set, locks
from .._base.errors import ClusterError
from .._base.formats import Format

PATH = Path("/var/lib/gpuhpc/gpus.json")
LOCK = Path("/run/gpuhpc/gpus.lock")
FORMAT = Format("list of GPUs", ("gpus",), "Delete it; the health check writes it again.")
KEYS = ("uuid", "name", "address", "minor", "slices", "details")
Gpus = Sequence[Mapping[str, Any]]


def read() -> Gpus:
    with suppress(ClusterError):
        return list(FORMAT.read(PATH)["gpus"])
    return []


def after(probe: Mapping[str, Any], recorded_count: int, remember: bool) -> Gpus:
    gpus = probe.get("gpus", [])
    if len(gpus) < recorded_count or any("error" in gpu for gpu in gpus):
        return read()
    known = [{key: gpu[key] for key in KEYS if key in gpu} for gpu in gpus]
    if remember and known != read():
        # A full disk has a check of its own.
        with suppress(ClusterError), locks.holding(LOCK):
            file_set.write_together({PATH: FORMAT.serialize({"gpus": known})})
    return known
