#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: mig_layout
short_description: Give a host's GPUs a MIG layout, and keep it for the next boot
description:
  - Checks the layout against the GPUs' own profiles and placements first. A GPU that matches is not touched.
  - If a step fails, it puts the old layout back.
  - It does not know of jobs. The role C(gpuhpc.cluster.mig) drains the node first.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
  diff_mode: {description: Shows each GPU's change., support: full}
options:
  rules:
    description:
      - Each has C(gpus) (C(all), C(capable) or a list of indexes) and C(slices) (C(balanced), or by profile a count or
        C(fill); none for a whole GPU). The last rule for a GPU counts.
      - If omitted, the GPUs stay as they are, and the next boot recreates that.
    type: list
    elements: dict
"""

EXAMPLES = """
- name: Split the second GPU
  gpuhpc.cluster.mig_layout:
    rules: [{gpus: [1], slices: {3g.20gb: 2}}]
"""

RETURN = """
changes: {description: A line for each GPU that differed., returned: success, type: list, elements: str}
needs_reboot: {description: Whether a new mode waits for a reboot., returned: success, type: bool}
intact: {description: Whether the old layout stands., returned: when a change fails, type: bool}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._mig.mig_layout import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
