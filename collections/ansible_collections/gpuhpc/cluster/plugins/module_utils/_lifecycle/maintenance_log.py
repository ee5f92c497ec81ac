"""Which nodes are in the middle of their maintenance, and which of a site's task files each has had."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from .._base import file_set
from .._base.records import Record, RecordStore, read_record, serialize

PATH = RecordStore().folder / "maintenance.json"


def read() -> Record:
    return read_record(PATH, {"begun", "tasks_done"}) if PATH.exists() else {"begun": [], "tasks_done": {}}


@contextmanager
def editing() -> Iterator[Record]:
    with RecordStore(PATH.parent).locked():
        log = read()
        yield log
        if log != read():
            file_set.write_together({PATH: serialize(log)})
