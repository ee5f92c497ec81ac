"""Keeps all jobs off the nodes that were out of reach while the others' software or shares changed."""

from __future__ import annotations

from collections.abc import Collection

from .._base.file_set import FileSet
from .._base.records import RecordStore
from .._slurm import missed_changes
from .._slurm.slurmctld import Slurmctld

REASON = "missed a change; run site.yml on it"


def update(store: RecordStore, slurm: Slurmctld, outdated: Collection[str], up_to_date: Collection[str]) -> None:
    """By inventory names. The drain keeps queued jobs off; the list outlasts an admin's own drain and its end."""
    with store.locked():
        names = {record["inventory_name"]: name for name, record in store.read_nodes().items() if record["found"]}
        behind = {names[host] for host in outdated if host in names}
        missed = missed_changes.read(store)
        held = missed.get(missed_changes.EVERYONE, set()) - {names.get(host) for host in up_to_date}
        FileSet(missed_changes.as_file(store, {**missed, missed_changes.EVERYONE: held | behind})).install()
        if behind and slurm.is_running():
            states = slurm.nodes()
            slurm.drain([name for name in behind if "DRAIN" not in states[name].flags], REASON)
