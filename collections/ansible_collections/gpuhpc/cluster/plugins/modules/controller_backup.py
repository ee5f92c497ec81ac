#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: controller_backup
short_description: Back up the Slurm controller, or restore it on a fresh host
description:
  - The archive holds the records, Slurm's state and configuration, the munge key and the accounting database.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Checks an archive and writes nothing., support: full}
  diff_mode: {description: Shows no difference., support: none}
options:
  folder:
    description: Writes a new archive there.
    type: path
  restore:
    description: Unpacks this archive.
    type: path
  jobs_on_nodes:
    description: The ids of the jobs that the nodes run. A restore that would end one is refused.
    type: list
    elements: str
    default: []
  started_jobs:
    description: The ids of the jobs that the nodes have started lately.
    type: list
    elements: str
    default: []
  end_jobs:
    description: Restore although the backup does not know some of O(jobs_on_nodes).
    type: bool
    default: false
  job_id_margin:
    description: How far above the last known id the next job's lies.
    type: int
    default: 100000
"""

EXAMPLES = """
- name: Back up
  gpuhpc.cluster.controller_backup:
    folder: /var/backups/gpuhpc
"""

RETURN = """
summary: {description: What is lost., returned: after a restore, type: list, elements: str}
path: {description: The new archive., returned: after a backup, type: str}
"""

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._lifecycle import backups, restoring
from ..module_utils._slurm.slurmctld import Slurmctld


def act(module: Any) -> dict[str, Any]:
    options = module.params
    if options["restore"]:
        jobs = restoring.NodesJobs(options["jobs_on_nodes"], options["started_jobs"], options["end_jobs"])
        return restoring.restore(Path(options["restore"]), jobs, options["job_id_margin"], module.check_mode)
    if module.check_mode:
        return {"changed": True}
    return {"changed": True, "path": str(backups.write(Path(options["folder"]), Slurmctld()))}


def main() -> None:
    options = {
        "folder": {"type": "path"},
        "restore": {"type": "path"},
        "jobs_on_nodes": {"type": "list", "elements": "str", "default": []},
        "started_jobs": {"type": "list", "elements": "str", "default": []},
        "end_jobs": {"type": "bool", "default": False},
        "job_id_margin": {"type": "int", "default": 100000},
    }
    one = [("folder", "restore")]
    finish(AnsibleModule(options, required_one_of=one, mutually_exclusive=one, supports_check_mode=True), act)


if __name__ == "__main__":
    main()
