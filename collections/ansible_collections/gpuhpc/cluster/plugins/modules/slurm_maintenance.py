#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: slurm_maintenance
short_description: Free nodes for a change, and show which jobs that concerns
description:
  - Runs on the Slurm controller. It ends no job, and never overwrites or lifts someone else's drain.
  - After the change, M(gpuhpc.cluster.slurm_ready) lifts the drain.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Every action only surveys., support: full}
  diff_mode: {description: Shows no difference., support: none}
options:
  changes:
    description: By a node's inventory name, the GPU counts by type that slurmd will detect, or null if they stay.
    type: dict
    required: true
  action:
    description: What to do with those nodes.
    type: str
    required: true
    choices:
      survey: Describe their running jobs, and the queued jobs whose GPUs would vanish.
      take_idle: Drain those that have no job.
      wait: Drain them, and fail if jobs still run after O(wait_seconds).
      cancel: Undo the drain of V(wait).
      hold: Keep them drained, with O(reason).
      release: Lift the collection's drain, unless V(wait) has begun a maintenance.
      try: Lift it, under a reservation that lets in the jobs of root alone.
      end: End the maintenance and the reservation.
      note: Record that the nodes have had O(tasks).
  strand_jobs:
    description: Lets V(take_idle) go on although queued jobs ask for GPUs that would vanish.
    type: bool
    default: false
  wait_seconds:
    description: The limit of V(wait), and for the nodes to answer after V(try).
    type: int
    default: 0
  reason:
    description: What Slurm shows for V(hold) and V(take_idle).
    type: str
    default: being changed
  tasks:
    description: The checksum of a site's task file.
    type: str
"""

EXAMPLES = """
- name: Wait up to ten minutes for a node
  gpuhpc.cluster.slurm_maintenance:
    changes: {gpu01: null}
    action: wait
    wait_seconds: 600
  delegate_to: ctl
"""

RETURN = """
jobs: {description: Each node's running jobs and their latest end., returned: for a survey, type: dict}
begun: {description: The nodes whose maintenance is unfinished., returned: for a survey, type: list, elements: str}
tasks_done: {description: The checksums of the task files that each node has had., returned: for a survey, type: dict}
reservation: {description: Its name., returned: for try, type: str}
stranded: {description: A message on queued jobs whose GPUs would vanish., returned: for a survey, type: str}
obstacles: {description: Why each node that is not free is not., returned: for take_idle, type: dict}
resumed: {description: The nodes whose drain was undone., returned: for cancel, type: list, elements: str}
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._base.records import RecordStore
from ..module_utils._lifecycle import readiness
from ..module_utils._lifecycle.maintenance import CHANGING, Maintenance
from ..module_utils._slurm.slurmctld import Slurmctld


def act(module: Any) -> dict[str, Any]:
    options, store, slurm = module.params, RecordStore(), Slurmctld()
    cluster = store.require_cluster()
    work = Maintenance(slurm, cluster, store.read_nodes(), options["changes"])
    action = "survey" if module.check_mode and options["action"] != "take_idle" else options["action"]
    reason = " ".join(options["reason"].replace('"', "'").split())
    if action == "survey":
        return {"changed": False, **work.survey()}
    if action == "take_idle":
        obstacles = work.take_idle(options["strand_jobs"], reason, module.check_mode)
        found = work.survey() if module.check_mode and slurm.jobs() is not None else {}
        changed = not module.check_mode and len(obstacles) < len(work.hosts)
        return {**found, "changed": changed, "obstacles": obstacles, "gres": work.new_gres()}
    if action == "cancel":
        resumed = work.cancel()
        return {"changed": bool(resumed), "resumed": resumed}
    if action == "hold":
        changed = slurm.drain(work.hosts, reason)
        work.end_reservations()
        return {"changed": changed}
    if action == "try":
        reservation = work.resume_for_root()
        waited = readiness.wait(slurm, list(work.hosts), options["wait_seconds"])
        return {**waited, "changed": True, "reservation": reservation}
    if action == "wait":
        work.drain_and_wait(options["wait_seconds"])
    elif action == "end":
        work.end()
    elif action == "note":
        work.note(options["tasks"])
    else:
        work.release()
    return {"changed": True}


def main() -> None:
    actions = ["survey", "take_idle", "wait", "cancel", "hold", "release", "try", "end", "note"]
    options = {
        "changes": {"type": "dict", "required": True},
        "action": {"type": "str", "required": True, "choices": actions},
        "strand_jobs": {"type": "bool", "default": False},
        "wait_seconds": {"type": "int", "default": 0},
        "reason": {"type": "str", "default": CHANGING},
        "tasks": {"type": "str"},
    }
    finish(AnsibleModule(options, required_if=[("action", "note", ["tasks"])], supports_check_mode=True), act)


if __name__ == "__main__":
    main()
