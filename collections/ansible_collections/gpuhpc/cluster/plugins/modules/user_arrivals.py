#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: user_arrivals
short_description: Note that hosts have all the users, whose jobs may then run there
description:
  - Runs on the Slurm controller. Until then, a new user's jobs are kept off each node.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Stores nothing., support: full}
  diff_mode: {description: Shows no difference., support: none}
options:
  hosts: {description: Their inventory names., type: list, elements: str, required: true}
"""

EXAMPLES = """
- name: Note that gpu01 has the users
  gpuhpc.cluster.user_arrivals:
    hosts: [gpu01]
  delegate_to: ctl
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._users.user_arrivals import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
