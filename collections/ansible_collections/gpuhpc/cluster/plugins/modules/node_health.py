#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: node_health
short_description: Find a node's faults
description:
  - Runs the checks that Slurm runs on a node. M(gpuhpc.cluster.slurm_ready) acts on the result.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Runs as usual., support: full}
  diff_mode: {description: Shows no difference., support: none}
options:
  expected:
    description: What the node's record says, from M(gpuhpc.cluster.slurm_cluster).
    type: dict
    required: true
  fatal_xids:
    description: The Xid events that count.
    type: list
    elements: int
    required: true
  timeout_seconds:
    description: How long the GPUs may take to answer.
    type: int
    required: true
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

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base import file_set
from ..module_utils._base.module_main import finish
from ..module_utils._health import health


def examine(module: Any) -> dict[str, Any]:
    options = module.params
    faults = health.examine(options["expected"], options["fatal_xids"], options["timeout_seconds"], remember=False)
    return {"changed": False, "faults": health.texts(faults), "held_for": file_set.read(health.HOLDER)}


def main() -> None:
    options = {
        "expected": {"type": "dict", "required": True},
        "fatal_xids": {"type": "list", "elements": "int", "required": True},
        "timeout_seconds": {"type": "int", "required": True},
    }
    finish(AnsibleModule(options, supports_check_mode=True), examine)


if __name__ == "__main__":
    main()
