#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: run_summary
short_description: Sum the run up, and keep that on the controller
description:
  - Returns C(rows) by host, and in C(report) what changed, what is pending and what to type next.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Keeps nothing., support: full}
options:
  states:
    description: The nodes' states, from M(gpuhpc.cluster.slurm_status).
    type: dict
  playbook:
    description: The name under which it is kept.
    type: str
  keep:
    description: Whether the controller can be reached.
    type: bool
  run:
    description: What the action hands to the controller.
    type: dict
"""

EXAMPLES = """
- name: Sum the run up, and keep that on the controller
  gpuhpc.cluster.run_summary:
    playbook: site.yml
"""

RETURN = ""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._lifecycle import history


def keep(module: Any) -> dict[str, Any]:
    if not module.check_mode:
        history.add(module.params["run"])
    return {"changed": True}


def main() -> None:
    options = {
        "states": {"type": "dict"},
        "playbook": {"type": "str"},
        "keep": {"type": "bool"},
        "run": {"type": "dict"},
    }
    finish(AnsibleModule(options, supports_check_mode=True), keep)


if __name__ == "__main__":
    main()
