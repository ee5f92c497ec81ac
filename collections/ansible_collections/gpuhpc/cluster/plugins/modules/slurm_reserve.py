#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: slurm_reserve
short_description: Drain a node for a disruptive change, if it has no job
description:
  - Runs on the Slurm controller. A busy node is left as it is. M(gpuhpc.cluster.slurm_ready) lifts the drain.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Is skipped., support: none}
  diff_mode: {description: Shows no difference., support: none}
options:
  host:
    description: The node's name in the inventory.
    type: str
    required: true
  reason:
    description: What Slurm shows as the drain's reason.
    type: str
    required: true
"""

EXAMPLES = """
- name: Keep jobs away during a reboot
  gpuhpc.cluster.slurm_reserve:
    host: gpu01
    reason: rebooting
  delegate_to: ctl
"""

RETURN = """
busy: {description: Whether the node has jobs or slurmctld cannot say., returned: success, type: bool}
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._base.records import RecordStore
from ..module_utils._slurm.slurmctld import Slurmctld


def reserve(module: Any) -> dict[str, Any]:
    records = RecordStore().read_nodes().items()
    names = [name for name, record in records if record["found"] and record["inventory_name"] == module.params["host"]]
    is_idle = not names or Slurmctld().drain_if_idle(names[0], module.params["reason"])
    return {"changed": bool(names) and is_idle, "busy": not is_idle}


def main() -> None:
    finish(AnsibleModule({name: {"type": "str", "required": True} for name in ("host", "reason")}), reserve)


if __name__ == "__main__":
    main()
