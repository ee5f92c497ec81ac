#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: user_ids
short_description: Give users and groups their ids, for all hosts and for good
description:
  - Runs on the Slurm controller, and keeps a record there. An account that the controller has keeps its id.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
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

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._users.user_ids import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
