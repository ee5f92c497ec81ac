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

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._lifecycle.node_validation import validate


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
    finish(AnsibleModule(options), lambda module: validate(module.params))


if __name__ == "__main__":
    main()
