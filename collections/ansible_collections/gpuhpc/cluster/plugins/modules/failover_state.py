#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: failover_state
short_description: Tell what a controller of a pair is doing
description:
  - Outside check mode, it waits until the controller is active or stands by.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Does not wait., support: full}
"""

EXAMPLES = """
- name: Tell what a controller of a pair is doing
  gpuhpc.cluster.failover_state:
"""

RETURN = """
duty: {description: In words., returned: success, type: str}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._failover.failover_state import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
