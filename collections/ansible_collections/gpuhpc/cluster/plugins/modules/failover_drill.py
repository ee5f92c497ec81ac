#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: failover_drill
short_description: Let the backup controller take over, and the primary take back
description:
  - Runs on the primary, under a test job.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Is skipped., support: none}
"""

EXAMPLES = """
- name: Let the backup controller take over, and the primary take back
  gpuhpc.cluster.failover_drill:
"""

RETURN = """
report: {description: What happened., returned: success, type: list, elements: str}
takeover_seconds: {description: How long no controller answered., returned: success, type: int}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._lifecycle.failover_drill import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS), apply)


if __name__ == "__main__":
    main()
