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

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._base.records import RecordStore
from ..module_utils._lifecycle import maintenance_log
from ..module_utils._lifecycle.readiness import UNLISTED
from ..module_utils._slurm.slurmctld import NodeState, Slurmctld


def word_for(state: NodeState, has_jobs: bool) -> str:
    if "DRAIN" in state.flags:
        return "draining" if has_jobs else "drained"
    if state.is_held or state.registration_problem:
        return "down"
    return "busy" if has_jobs else "idle"


def read(module: Any) -> dict[str, Any]:
    slurm = Slurmctld()
    jobs, begun = slurm.jobs(), maintenance_log.read()["begun"]
    states = slurm.nodes() if jobs else {}
    hosts = {}
    for name, record in RecordStore().read_nodes().items():
        if record["found"]:
            state, has_jobs = states.get(name, UNLISTED), jobs is None or name in jobs.nodes
            reason = state.reason if state.is_held else "its maintenance is unfinished" if name in begun else ""
            hosts[record["inventory_name"]] = {
                "state": word_for(state, has_jobs) if jobs else "unknown",
                "reason": reason if jobs else "slurmctld does not answer",
                "has_jobs": has_jobs,
            }
    return {"changed": False, "hosts": hosts}


def main() -> None:
    finish(AnsibleModule({}, supports_check_mode=True), read)


if __name__ == "__main__":
    main()
