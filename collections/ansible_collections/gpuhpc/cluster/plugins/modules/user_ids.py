#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: user_ids
short_description: Give users and groups their ids, for all hosts and for good
description:
  - Runs on the Slurm controller, and keeps a record there. An account that the controller has keeps its id.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Stores nothing., support: full}
  diff_mode: {description: Shows the record., support: full}
options:
  users: {description: The users as the users role reads them., type: dict, required: true}
  group_ids: {description: Gids by group name., type: dict, default: {}}
  first_id: {description: The first id to hand out., type: int, default: 20000}
"""

EXAMPLES = """
- name: Give out ids
  gpuhpc.cluster.user_ids:
    users: {ada: {uid: null, groups: [physics]}}
  delegate_to: ctl
"""

RETURN = """
record: {description: The ids of all users and groups that there have been., returned: success, type: dict}
members: {description: The declared users by group., returned: success, type: dict}
"""

import grp
import pwd
from contextlib import nullcontext
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.file_set import FileSet
from ..module_utils._base.module_main import finish
from ..module_utils._base.records import RecordStore, serialize
from ..module_utils._users import user_record


def converge(module: Any) -> dict[str, Any]:
    options = module.params
    known = user_record.Known(
        {user.pw_name: (user.pw_uid, user.pw_gid) for user in pwd.getpwall()},
        {group.gr_name: group.gr_gid for group in grp.getgrall()},
    )
    gids = user_record.group_ids(options["group_ids"])
    with nullcontext() if module.check_mode else RecordStore().locked():
        record = user_record.extend(user_record.read(), options["users"], gids, known, options["first_id"])
        stored = FileSet({user_record.PATH: serialize(record)})
        if not module.check_mode:
            stored.install()
    members = user_record.members(options["users"], record)
    return {"changed": bool(stored.after), "record": record, "members": members, "diff": stored.diff()}


def main() -> None:
    options = {
        "users": {"type": "dict", "required": True},
        "group_ids": {"type": "dict", "default": {}},
        "first_id": {"type": "int", "default": 20000},
    }
    finish(AnsibleModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
