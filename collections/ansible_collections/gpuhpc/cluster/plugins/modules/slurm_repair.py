#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: slurm_repair
short_description: Take nodes out of service, or validate and resume them
description:
  - Runs on the Slurm controller. It ends no job, and lifts no drain of an admin's.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes no node and runs no job., support: partial, details: Not for a burn-in.}
  diff_mode: {description: Shows no difference., support: none}
options:
  action:
    description: What to do with the nodes.
    type: str
    required: true
    choices: [take_out, return, begin_burn_in, end_burn_in]
  reasons:
    description: By inventory name, why each node is to be out. Empty for one that may come back.
    type: dict
    required: true
"""

EXAMPLES = """
- name: Take one node out
  gpuhpc.cluster.slurm_repair:
    action: take_out
    reasons: {gpu01: bad fan}
  delegate_to: ctl
"""

RETURN = """
outcomes: {description: What happened to each node that changed., returned: success, type: dict}
problems: {description: Why each other node could not., returned: success, type: dict}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._repair.slurm_repair import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
