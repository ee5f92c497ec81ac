"""What the controller's service must remember beyond what Slurm does."""

from __future__ import annotations

from .._base import file_set
from .._base.formats import Content, Format
from .._base.records import RecordStore

PATH = RecordStore().folder / "repairs.json"
FORMAT = Format(
    "repair log", ("nodes", "repairs", "raised", "is_halted", "outbox"), "Delete it; some events are then sent again."
)


def empty() -> Content:
    return {
        # For each node that is out: when it entered each stage that the admin has been told of.
        "nodes": {},
        # For each node: the incidents of the last week that it was repaired for, and that blame no GPU.
        "repairs": {},
        # The runs of jobs that have a head start.
        "raised": [],
        "is_halted": False,
        "outbox": {},
    }


def read() -> Content:
    return FORMAT.read(PATH) if PATH.exists() else empty()


def write(log: Content) -> None:
    if log != read():
        file_set.write_together({PATH: FORMAT.serialize(log)})
