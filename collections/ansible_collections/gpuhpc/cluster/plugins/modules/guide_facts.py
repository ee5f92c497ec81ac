#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: guide_facts
short_description: Describe the cluster for its users
description:
  - Runs on the Slurm controller, and reads its records. Changes nothing.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Runs as usual., support: full}
  diff_mode: {description: Changes nothing., support: N/A, details: There is no difference to show.}
"""

EXAMPLES = """
- name: Describe the cluster
  gpuhpc.cluster.guide_facts:
  delegate_to: ctl
"""

RETURN = """
cluster:
  description: Partitions and node types, for M(gpuhpc.cluster.user_guide). Null before the first run.
  returned: success
  type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._guide.read_guide_facts import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
