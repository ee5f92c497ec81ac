#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: slurm_status
short_description: Read each node's state in Slurm
description:
  - Runs on the Slurm controller, and changes nothing.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Runs as usual., support: full}
  diff_mode: {description: Shows no difference., support: none}
options:
  last_runs:
    description: How many summaries of earlier runs to return in C(history).
    type: int
    default: 0
"""

EXAMPLES = """
- name: Look at the nodes
  gpuhpc.cluster.slurm_status:
  delegate_to: ctl
"""

RETURN = """
hosts:
  description: By a node's inventory name its C(state), C(reason) and C(has_jobs). That is true where it is unknown.
  returned: success
  type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._lifecycle.slurm_status import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
