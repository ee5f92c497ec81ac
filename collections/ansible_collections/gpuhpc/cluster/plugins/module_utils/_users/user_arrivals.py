"""The module user_arrivals: note that hosts have all the users, whose jobs may then run there."""

from __future__ import annotations

from contextlib import nullcontext
from typing import Any

from .._base.file_set import FileSet
from .._base.records import RecordStore
from .._slurm import missed_changes

OPTIONS: dict[str, Any] = {"hosts": {"type": "list", "elements": "str", "required": True}}


def apply(module: Any) -> dict[str, Any]:
    store, hosts = RecordStore(), set(module.params["hosts"])
    if not missed_changes.path(store).exists():
        return {"changed": False}
    with nullcontext() if module.check_mode else store.locked():
        reached = {name for name, record in store.read_nodes().items() if record["inventory_name"] in hosts}
        missed = {
            who: nodes if who == missed_changes.EVERYONE else nodes - reached
            for who, nodes in missed_changes.read(store).items()
        }
        stored = FileSet(missed_changes.as_file(store, missed))
        if not module.check_mode:
            stored.install()
    return {"changed": bool(stored.after), "summary": []}
