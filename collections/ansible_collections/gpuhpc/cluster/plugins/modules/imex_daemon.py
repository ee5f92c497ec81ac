#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: imex_daemon
short_description: Run IMEX with the peers of its NVLink domain
description:
  - It restarts the daemon only on a node without jobs.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
options:
  address:
    description: The node's address in the cluster.
    type: str
    required: true
"""

EXAMPLES = """
- name: Run IMEX with the peers of its NVLink domain
  gpuhpc.cluster.imex_daemon:
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._fabric.imex_daemon import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
