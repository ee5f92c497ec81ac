#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: failover_proof
short_description: Prove that two controllers mount one file system
description:
  - The primary asks with a file, the backup answers with another, and the primary hears that and removes both.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Runs as usual., support: full}
options:
  folder:
    description: On the shared storage.
    type: path
    required: true
  step:
    description: Which of the three.
    type: str
    required: true
    choices: [ask, answer, hear]
  question:
    description: What the first step has returned.
    type: dict
    default: {}
"""

EXAMPLES = """
- name: Prove that two controllers mount one file system
  gpuhpc.cluster.failover_proof:
"""

RETURN = """
question: {description: For the other steps., returned: by the first step, type: dict}
refusal: {description: Empty if the answer was heard., returned: by the last step, type: str}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._failover.failover_proof import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
