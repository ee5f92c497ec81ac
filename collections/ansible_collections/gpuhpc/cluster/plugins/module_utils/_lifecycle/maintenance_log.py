"""Which nodes are in the middle of their maintenance, and which of a site's task files each has had."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from .._base import file_set
from .._base.formats import Content, Format
from .._base.records import RecordStore

PATH = RecordStore().folder / "maintenance.json"
FORMAT = Format(
    "maintenance log",
    ("begun", "tasks_done"),
    "Restore it from a backup. If you delete it, maintain_tasks runs again on every node.",
)


def read() -> Content:
    return FORMAT.read(PATH) if PATH.exists() else {"begun": [], "tasks_done": {}}


@contextmanager
def editing() -> Iterator[Content]:
    with RecordStore(PATH.parent).locked():
        log = read()
        yield log
        if log != read():
            file_set.write_together({PATH: FORMAT.serialize(log)})


def rename(old: str, new: str) -> None:
    """For a caller that holds the records' lock."""
    log = read()
    if old in log["begun"] or old in log["tasks_done"]:
        log["begun"] = sorted({new if name == old else name for name in log["begun"]})
        log["tasks_done"] = {new if name == old else name: done for name, done in log["tasks_done"].items()}
        file_set.write_together({PATH: FORMAT.serialize(log)})
