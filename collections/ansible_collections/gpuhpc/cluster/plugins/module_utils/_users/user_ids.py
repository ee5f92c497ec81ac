"""The module user_ids: give users and groups their ids, for all hosts and for good."""

from __future__ import annotations

import grp
import pwd
from contextlib import nullcontext
from typing import Any

from .._base.file_set import FileSet
from .._base.records import RecordStore
from . import user_record

OPTIONS: dict[str, Any] = {
    "users": {"type": "dict", "required": True},
    "group_ids": {"type": "dict", "default": {}},
    "first_id": {"type": "int", "default": 20000},
}


def apply(module: Any) -> dict[str, Any]:
    options = module.params
    known = user_record.Known(
        {user.pw_name: (user.pw_uid, user.pw_gid) for user in pwd.getpwall()},
        {group.gr_name: group.gr_gid for group in grp.getgrall()},
    )
    gids = user_record.group_ids(options["group_ids"])
    with nullcontext() if module.check_mode else RecordStore().locked():
        record = user_record.extend(user_record.read(), options["users"], gids, known, options["first_id"])
        stored = FileSet({user_record.PATH: user_record.FORMAT.serialize(record)})
        if not module.check_mode:
            stored.install()
    members = user_record.members(options["users"], record)
    return {"changed": bool(stored.after), "record": record, "members": members, "diff": stored.diff()}
