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
  is_stopped:
    description: Whether slurmctld is stopped.
    type: bool
  playbook:
    description: The name under which it is kept.
    type: str
  keep:
    description: Whether the controller can be reached.
    type: bool
  is_whole:
    description: Whether the run has applied every role to its hosts.
    type: bool
  outdated:
    description: The hosts that the action finds to have missed a change that jobs need.
    type: list
    elements: str
    default: []
  up_to_date:
    description: The hosts that the action finds to have caught up.
    type: list
    elements: str
    default: []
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
from ..module_utils._base.records import RecordStore
from ..module_utils._lifecycle import history, outdated_nodes
from ..module_utils._slurm.slurmctld import Slurmctld


def keep(module: Any) -> dict[str, Any]:
    options = module.params
    if not module.check_mode and (options["outdated"] or options["up_to_date"]):
        outdated_nodes.update(RecordStore(), Slurmctld(), options["outdated"], options["up_to_date"])
    if not module.check_mode and options["run"]:
        history.add(options["run"])
    return {"changed": True}


def main() -> None:
    options = {
        "states": {"type": "dict"},
        "is_stopped": {"type": "bool"},
        "playbook": {"type": "str"},
        "keep": {"type": "bool"},
        "is_whole": {"type": "bool"},
        "outdated": {"type": "list", "elements": "str", "default": []},
        "up_to_date": {"type": "list", "elements": "str", "default": []},
        "run": {"type": "dict"},
    }
    finish(AnsibleModule(options, supports_check_mode=True), keep)


if __name__ == "__main__":
    main()
