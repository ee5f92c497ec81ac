#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: slurm_controller
short_description: Stop and start the controller's daemons around a change
description:
  - Runs on the Slurm controller. It ends no job, and drains only nodes that nobody holds.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Is skipped., support: none}
  diff_mode: {description: Shows no difference., support: none}
options:
  action:
    description: What to do.
    type: str
    required: true
    choices:
      stop: Drain the nodes, then stop slurmctld and slurmdbd.
      start: Start slurmdbd, wait for it, start slurmctld, and drain the nodes.
      open: Lift the nodes' drains that have O(reason).
      close: Drain the nodes, and fail if a job runs on one. Does nothing while slurmctld is down.
      close_if_quiet: Drain the nodes, unless a job runs anywhere in the cluster.
      stop_for_key: Stop both, unless a node that is not among O(hosts) has jobs.
      start_with_key: Start both, likewise.
  hosts:
    description: The nodes' inventory names. If omitted, all for V(close), and none otherwise.
    type: list
    elements: str
  reason:
    description: What Slurm shows for the drain.
    type: str
    default: its Slurm is uninstalled
"""

EXAMPLES = """
- name: Stop the controller
  gpuhpc.cluster.slurm_controller:
    action: stop
"""

RETURN = """
jobs:
  description: The ids of the running jobs. Null if slurmctld does not answer.
  returned: for V(close_if_quiet)
  type: list
  elements: str
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._lifecycle import controller, key_rotation
from ..module_utils._slurm.slurmctld import Slurmctld

ACTIONS = {"stop": controller.stop, "start": controller.start, "open": controller.reopen, "close": controller.close}
KEY_ACTIONS = {"stop_for_key": key_rotation.stop, "start_with_key": key_rotation.start}


def act(module: Any) -> dict[str, Any]:
    action, hosts, slurm = module.params["action"], module.params["hosts"], Slurmctld()
    if action in KEY_ACTIONS:
        KEY_ACTIONS[action](slurm, hosts or [])
        return {"changed": True}
    if action == "close" and not slurm.is_running():
        return {"changed": False}
    if action == "close_if_quiet":
        jobs = controller.close_if_quiet(slurm, controller.node_names(hosts or []), module.params["reason"])
        return {"changed": jobs == [], "jobs": jobs}
    ACTIONS[action](slurm, controller.node_names(hosts if action == "close" else hosts or []), module.params["reason"])
    return {"changed": True}


def main() -> None:
    options = {
        "action": {"type": "str", "required": True, "choices": [*ACTIONS, "close_if_quiet", *KEY_ACTIONS]},
        "hosts": {"type": "list", "elements": "str"},
        "reason": {"type": "str", "default": "its Slurm is uninstalled"},
    }
    finish(AnsibleModule(options), act)


if __name__ == "__main__":
    main()
