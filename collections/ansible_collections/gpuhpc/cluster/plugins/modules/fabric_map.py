#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: fabric_map
short_description: Map the InfiniBand fabric
description:
  - Runs ibnetdiscover once for each subnet that the host is on.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Runs as usual., support: full}
"""

EXAMPLES = """
- name: Map the InfiniBand fabric
  gpuhpc.cluster.fabric_map:
"""

RETURN = """
cables: {description: "In JSON, each port's switch by its GUID.", returned: success, type: str}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._fabric.fabric_map import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
