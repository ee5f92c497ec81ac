#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: slurm_ready
short_description: Wait until nodes have registered with valid hardware
description:
  - Runs on the Slurm controller. Lifts the drains that this collection set on the nodes, and warns of any other.
    A node in the middle of its maintenance stays drained.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Is skipped., support: none}
  diff_mode: {description: Shows no difference., support: none}
options:
  nodes:
    description: Node names.
    type: list
    elements: str
    required: true
  reshaped:
    description: Nodes whose definition has just changed.
    type: list
    elements: str
    default: []
  health:
    description: By node name, the result of M(gpuhpc.cluster.node_health). A node with faults is drained instead.
    type: dict
    default: {}
  is_maintaining:
    description: This run is the maintenance, so a node that is drained for it gets no warning.
    type: bool
    default: false
  timeout_seconds:
    description: How long to wait.
    type: int
    default: 180
"""

EXAMPLES = """
- name: Wait for two nodes
  gpuhpc.cluster.slurm_ready:
    nodes: [gpu01, gpu02]
"""

RETURN = """
resumed: {description: Nodes whose drain was lifted., returned: success, type: list, elements: str}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._lifecycle.slurm_ready import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS), apply)


if __name__ == "__main__":
    main()
