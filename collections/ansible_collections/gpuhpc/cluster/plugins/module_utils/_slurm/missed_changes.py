"""Which nodes have missed a change, and for whose jobs that matters. job_submit.lua keeps those jobs off them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import Path

from .._base import file_set, hostlist
from .._base.errors import ClusterError
from .._base.records import RecordStore

HEADER = "# Written by gpuhpc.cluster, format 1.\n"
EVERYONE = "all"
# The names of the nodes, by a uid or EVERYONE.
Missed = Mapping[str, Collection[str]]


def path(store: RecordStore) -> Path:
    return store.folder / "missed-changes"


def read(store: RecordStore) -> dict[str, set[str]]:
    text = file_set.read(path(store)) or HEADER
    rows = [line.split() for line in text.splitlines()[1:]]
    if not text.startswith(HEADER) or any(len(row) != 2 for row in rows):
        raise ClusterError(f"{path(store)} is damaged, or of a newer format. Delete it, and run site.yml on all hosts.")
    return {who: set(hostlist.expand(nodes)) for who, nodes in rows}


def as_file(store: RecordStore, missed: Missed) -> dict[Path, str | None]:
    lines = [f"{who} {hostlist.fold(nodes)}\n" for who, nodes in sorted(missed.items()) if nodes]
    return {path(store): HEADER + "".join(lines) if lines else None}
