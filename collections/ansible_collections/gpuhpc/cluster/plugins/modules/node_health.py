#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: node_health
short_description: Find a node's faults
description:
  - Runs the checks that Slurm runs on a node. M(gpuhpc.cluster.slurm_ready) acts on the result.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Runs as usual., support: full}
  diff_mode: {description: Shows no difference., support: none}
options:
  expected:
    description: What the node's record says, from M(gpuhpc.cluster.slurm_cluster). Without it, Slurm's copy counts.
    type: dict
  fatal_xids:
    description: The Xid events that count. Without it, those of the last run.
    type: list
    elements: int
  timeout_seconds:
    description: How long the GPUs may take to answer. Without it, as in the last run.
    type: int
"""

EXAMPLES = """
- name: Check the node
  gpuhpc.cluster.node_health:
    expected: "{{ cluster.expected.gpu01 }}"
    fatal_xids: [48, 79]
    timeout_seconds: 30
"""

RETURN = """
faults: {description: What is wrong., returned: success, type: list, elements: str}
held_for: {description: The reason that the node last saw before Slurm could replace it., returned: success, type: str}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._health.node_health import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
