#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: directory_logins
short_description: Have NSS, PAM and sshd ask SSSD
description:
  - The first step keeps the files as they are, and starts a timer that puts them back. The last ends that.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
options:
  step:
    description: Which of the three.
    type: str
    choices: [begin, change, keep]
    default: change
"""

EXAMPLES = """
- name: Have NSS, PAM and sshd ask SSSD
  gpuhpc.cluster.directory_logins:
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._directory.directory_logins import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
