#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: apptainer_binds
short_description: Show Apptainer's containers some of the host's folders
description:
  - Keeps a marked block of bind paths in apptainer.conf.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
options:
  folders: {description: Those that the host lacks are left out., type: list, elements: path, required: true}
"""

EXAMPLES = """
- name: Show Apptainer's containers some of the host's folders
  gpuhpc.cluster.apptainer_binds:
    folders: [/work]
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._containers.apptainer_binds import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
