#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: selinux_rules
short_description: Set SELinux file contexts and booleans, and relabel folders
description:
  - Adds what is missing, through semanage, and runs restorecon. It never changes SELinux's mode.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Only reports., support: full}
  diff_mode: {description: Lists the commands and the relabelled files., support: full}
options:
  contexts:
    description: By folder, the type of that folder alone. What users keep in it is never relabelled.
    type: dict
    default: {}
  booleans:
    description: Booleans to turn on.
    type: list
    elements: str
    default: []
  relabel:
    description: Folders that get the policy's labels throughout, if they exist.
    type: list
    elements: path
    default: []
"""

EXAMPLES = """
- name: Let confined users write to scratch
  gpuhpc.cluster.selinux_rules:
    contexts: {/scratch: tmp_t}
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._selinux.selinux_rules import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
