"""The module user_ids: give users and groups their ids, for all hosts and for good."""

from __future__ import annotations

import grp
import pwd
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from .._base.file_set import FileSet
from .._base.records import RecordStore
from .._slurm import missed_changes
from . import user_record

OPTIONS: dict[str, Any] = {
    "users": {"type": "dict", "required": True},
    "group_ids": {"type": "dict", "default": {}},
    "first_id": {"type": "int", "default": 20000},
}


def mark_as_missing(store: RecordStore, uids: list[int]) -> dict[Path, str | None]:
    """Every node lacks a new user, until user_arrivals says otherwise."""
    if not uids:
        return {}
    nodes = [name for name, record in store.read_nodes().items() if record["found"]]
    return missed_changes.as_file(store, {**missed_changes.read(store), **{str(uid): nodes for uid in uids}})


def apply(module: Any) -> dict[str, Any]:
    options = module.params
    known = user_record.Known(
        {user.pw_name: (user.pw_uid, user.pw_gid) for user in pwd.getpwall()},
        {group.gr_name: group.gr_gid for group in grp.getgrall()},
    )
    gids = user_record.group_ids(options["group_ids"])
    store = RecordStore()
    with nullcontext() if module.check_mode else store.locked():
        old = user_record.read()
        record = user_record.extend(old, options["users"], gids, known, options["first_id"])
        missed = mark_as_missing(
            store, [ids["uid"] for name, ids in record["users"].items() if name not in old["users"]]
        )
        stored = FileSet({**missed, user_record.PATH: user_record.FORMAT.serialize(record)})
        if not module.check_mode:
            stored.install()
    members = user_record.members(options["users"], record)
    return {"changed": bool(stored.after), "record": record, "members": members, "diff": stored.diff()[-1:]}
