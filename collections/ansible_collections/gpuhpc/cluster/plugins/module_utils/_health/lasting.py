"""Tells a state that lasts from one that passes."""

from __future__ import annotations

import json
import time
from collections.abc import Collection
from contextlib import nullcontext, suppress
from pathlib import Path

from .._base import file_set, locks
from .._base.errors import ClusterError

FOLDER = Path("/run/gpuhpc")


def among(kind: str, present: Collection[str], seconds: int, remember: bool) -> set[str]:
    """Those of `present` that every look has found for that long."""
    path, now = FOLDER / f"{kind}-since.json", time.monotonic()
    with locks.holding(path.with_suffix(".lock")) if remember else nullcontext():
        before = json.loads(file_set.read(path) or "{}")
        since = {name: before.get(name, now) for name in present}
        if remember and since != before:
            # A full /run must not hide the other checks' faults.
            with suppress(ClusterError):
                file_set.write_together({path: json.dumps(since)})
    return {name for name, start in since.items() if now - start >= seconds}
