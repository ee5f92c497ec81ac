#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: slurm_remove
short_description: Take hosts out of the cluster
description:
  - Runs on the Slurm controller. Drains the nodes, waits for their jobs, then deletes their records and lines.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Drains and writes nothing., support: full}
  diff_mode: {description: Shows configuration files and records., support: partial, details: Not in check mode.}
options:
  hosts:
    description: Node names, inventory names or hostlist expressions.
    type: list
    elements: str
    required: true
  inventory:
    description: The inventory's hosts. One of them may have been removed already.
    type: list
    elements: str
    default: []
  strand_jobs:
    description: Go on although no other node suits some queued jobs.
    type: bool
    default: false
  accept_job_loss:
    description: The ids of the jobs that the removal may end or strand, and ranges of them.
    type: list
    elements: str
    default: []
  wait_seconds:
    description: How long to wait for running jobs.
    type: int
    default: 0
"""

EXAMPLES = """
- name: Remove two nodes
  gpuhpc.cluster.slurm_remove:
    hosts: ["gpu[03-04]"]
"""

RETURN = """
hosts: {description: The inventory names of the removed hosts., returned: success, type: list, elements: str}
names: {description: Their names in Slurm., returned: success, type: list, elements: str}
is_waiting: {description: Only running jobs are in the way., returned: on that failure, type: bool}
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.errors import ClusterError
from ..module_utils._base.module_main import finish
from ..module_utils._base.records import RecordStore
from ..module_utils._lifecycle import removal
from ..module_utils._lifecycle.cluster_change import ClusterChange, Consent
from ..module_utils._slurm import job_losses
from ..module_utils._slurm.slurmctld import Slurmctld
from ..module_utils._slurm_conf import installed_conf


def remove(module: Any) -> dict[str, Any]:
    options, store, slurm = module.params, RecordStore(), Slurmctld()
    cluster = store.require_cluster()
    queue, records, nodes = removal.read_queue(slurm), store.read_nodes(), slurm.nodes()
    names = removal.resolve(options["hosts"], records, [*nodes, *options["inventory"]])
    if any(records[name]["address"] == cluster["controller"]["address"] for name in names & records.keys()):
        raise ClusterError("The controller cannot be removed. To end its jobs, take it out of slurm_compute instead.")
    backup = cluster.get("backup_controller")
    if backup and any(records[name]["address"] == backup["address"] for name in names & records.keys()):
        raise ClusterError(
            "That is the backup controller. Take it out of slurm_backup_controller, and run site.yml first."
        )
    if nodes.keys() <= names:
        raise ClusterError("Slurm needs one node. Add another first, or use playbooks/uninstall.yml.")
    consent = Consent(job_losses.parse_ids(options["accept_job_loss"]), options["strand_jobs"])
    removal.refuse_to_lose(queue, cluster, records, names, consent)
    hosts = [records[name]["inventory_name"] if name in records else name for name in sorted(names)]
    if module.check_mode:
        if not any(names.intersection(job.nodes) for job in queue):
            ClusterChange(store, installed_conf.FOLDER, slurm, True, consent).apply(None, [], [], names)
        return {"changed": bool(names & {*records, *nodes}), "hosts": hosts, "names": sorted(names)}
    removal.drain_and_wait(slurm, names & nodes.keys(), options["wait_seconds"])
    with store.locked():
        try:
            result = ClusterChange(store, installed_conf.FOLDER, slurm, False, consent).apply(None, [], [], names)
        except ClusterError:
            slurm.undrain(name for name in names & nodes.keys() if "DRAIN" not in nodes[name].flags)
            raise
    return {"hosts": hosts, "names": sorted(names), **{key: result[key] for key in ("changed", "diff", "warnings")}}


def main() -> None:
    options = {
        "hosts": {"type": "list", "elements": "str", "required": True},
        "inventory": {"type": "list", "elements": "str", "default": []},
        "strand_jobs": {"type": "bool", "default": False},
        "accept_job_loss": {"type": "list", "elements": "str", "default": []},
        "wait_seconds": {"type": "int", "default": 0},
    }
    finish(AnsibleModule(options, supports_check_mode=True), remove)


if __name__ == "__main__":
    main()
