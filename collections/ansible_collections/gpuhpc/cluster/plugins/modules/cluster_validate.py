#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: cluster_validate
short_description: Prove the recorded nodes with real jobs
description:
  - Runs on the Slurm controller, and submits short jobs as an ordinary user. They need no shared folder.
  - A check that cannot run, as on a busy node, is reported as not run.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Is skipped., support: none}
  diff_mode: {description: Changes nothing., support: N/A, details: There is no difference to show.}
options:
  user:
    description: Who submits the jobs. By default the user that Ansible logs in as, or C(nobody) if that is root.
    type: str
    default: ""
  sources:
    description: The text of the programs C(in_job), C(cuda), C(mpi), C(across_nodes) and C(nccl) of the validate role.
    type: dict
    required: true
  hosts:
    description: Only the nodes with these inventory names. All by default.
    type: list
    elements: str
  reservation:
    description: A reservation of root's that holds the nodes.
    type: str
  mpi_type:
    description: srun's C(--mpi) for the MPI job. By default slurm.conf decides.
    type: str
  no_kernel_reason:
    description: If set, CUDA code is compiled but not run, and this is the reason shown.
    type: str
    default: ""
  no_mpi_reason:
    description: If set, no MPI job is run, and this is the reason shown.
    type: str
    default: ""
  no_pmix_reason:
    description: If set, PMIx is not tried, and this is the reason shown.
    type: str
    default: ""
"""

EXAMPLES = """
- name: Prove the cluster
  ansible.builtin.import_role:
    name: gpuhpc.cluster.validate
"""

RETURN = """
nodes: {description: "By node and check, the C(result) and its C(detail).", returned: success, type: dict}
table: {description: The same as text., returned: success, type: str}
failed_nodes: {description: Nodes on which a check failed., returned: success, type: list, elements: str}
"""

import pwd
from dataclasses import replace
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.errors import ClusterError
from ..module_utils._base.module_main import finish
from ..module_utils._base.records import RecordStore
from ..module_utils._base.runner import attempt
from ..module_utils._host import host_system
from ..module_utils._lifecycle.readiness import UNLISTED
from ..module_utils._slurm.slurmctld import Slurmctld
from ..module_utils._slurm_conf import conf_text
from ..module_utils._validation import validation_results
from ..module_utils._validation.validation import Validator

RESERVED = frozenset({"RESERVED", "MAINTENANCE"})
CONFINEMENT_KEYS = {"cores": "ConstrainCores", "memory": "ConstrainRAMSpace", "devices": "ConstrainDevices"}


def validate(module: Any) -> dict[str, Any]:
    options = module.params
    login = host_system.login_user()
    user = options["user"] or (login["name"] if login["uid"] else "nobody")
    if not host_system.lookup(pwd.getpwnam, user, "pw_uid"):
        raise ClusterError(f"{user} is no ordinary user on the controller. Set validate_user to one.")
    records = {
        name: record
        for name, record in RecordStore().read_nodes().items()
        if record["found"] and (options["hosts"] is None or record["inventory_name"] in options["hosts"])
    }
    if not records:
        raise ClusterError("The controller has no record of these compute nodes. Run site.yml first.")
    cgroup = conf_text.file_settings(Path("/etc/slurm/cgroup.conf").read_text())
    confined = {kind: str(conf_text.value_of(cgroup, key)).lower() == "yes" for kind, key in CONFINEMENT_KEYS.items()}
    keys = ("sources", "no_kernel_reason", "no_mpi_reason", "mpi_type", "reservation", "no_pmix_reason")
    if "pmix" not in attempt(["srun", "--mpi=list"]).output:
        options["no_pmix_reason"] = "this Slurm has no PMIx plugin"
    states = {**dict.fromkeys(records, UNLISTED), **Slurmctld().nodes()}
    if options["reservation"]:
        states = {name: replace(each, flags=each.flags - RESERVED) for name, each in states.items()}
    rows = Validator(user, *(options[key] for key in keys)).run(records, states, confined)
    return {
        "changed": False,
        "nodes": {name: {check: verdict._asdict() for check, verdict in row.items()} for name, row in rows.items()},
        "table": validation_results.table(rows),
        "failed_nodes": [name for name, row in rows.items() if any(v.result == "FAILED" for v in row.values())],
    }


def main() -> None:
    options = {
        "user": {"type": "str", "default": ""},
        "sources": {"type": "dict", "required": True},
        "hosts": {"type": "list", "elements": "str"},
        "reservation": {"type": "str"},
        "mpi_type": {"type": "str"},
        "no_kernel_reason": {"type": "str", "default": ""},
        "no_mpi_reason": {"type": "str", "default": ""},
        "no_pmix_reason": {"type": "str", "default": ""},
    }
    finish(AnsibleModule(options), validate)


if __name__ == "__main__":
    main()
