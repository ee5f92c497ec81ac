#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: slurm_folders
short_description: Make Slurm's folders and links
description:
  - Runs systemd-tmpfiles if a folder or link is not as its rule says.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
options:
  rules:
    description: The file of rules.
    type: path
    required: true
"""

EXAMPLES = """
- name: Make Slurm's folders and links
  gpuhpc.cluster.slurm_folders:
    rules: /etc/tmpfiles.d/gpuhpc-slurm.conf
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._slurm.slurm_folders import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
