#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: fabric_ports
short_description: Look at the host's RDMA ports
description:
  - Asks each InfiniBand port for its switch, and checks what GPUDirect RDMA needs. It may load the module ib_umad.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
"""

EXAMPLES = """
- name: Look at the host's RDMA ports
  gpuhpc.cluster.fabric_ports:
"""

RETURN = """
guids: {description: The InfiniBand ports whose switch answers., returned: success, type: list, elements: str}
obstacles: {description: What GPUDirect lacks., returned: success, type: list, elements: str}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._fabric.fabric_ports import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
