#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: fabric_test
short_description: Test the fabric between pairs of idle nodes
description:
  - Runs on the Slurm controller, and submits short jobs as an ordinary user.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Is skipped., support: none}
options:
  user:
    description: Who submits the jobs.
    type: str
    default: ""
  hosts:
    description: Only the nodes with these inventory names.
    type: list
    elements: str
  sources:
    description: The text of the programs C(mpi) and C(nccl).
    type: dict
    required: true
  no_nccl_reason:
    description: If set, MPI is used on GPU nodes too.
    type: str
    default: ""
  mpi_type:
    description: srun's C(--mpi).
    type: str
  percent:
    description: How much of its peers' rate a node must reach.
    type: int
    default: 70
"""

EXAMPLES = """
- name: Test the fabric between pairs of idle nodes
  gpuhpc.cluster.fabric_test:
"""

RETURN = """
report: {description: Each pair's rate., returned: success, type: list, elements: str}
slow: {description: What is wrong with each node that failed., returned: success, type: dict}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._lifecycle.fabric_test import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS), apply)


if __name__ == "__main__":
    main()
