#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: failover_storage
short_description: Put a controller's records on the shared storage
description:
  - Without a folder it takes them back, and ends the backup controller's duty.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
options:
  folder:
    description: On the shared storage.
    type: path
  is_backup:
    description: Whether this is the backup controller.
    type: bool
    default: false
"""

EXAMPLES = """
- name: Put a controller's records on the shared storage
  gpuhpc.cluster.failover_storage:
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._failover.failover_storage import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
