#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: nvidia_holds
short_description: Hold the NVIDIA driver's packages at their version
description:
  - An upgrade under the loaded module stops every GPU job. This holds the whole set, by apt-mark or versionlock.
  - With Ubuntu's prebuilt modules it holds the kernel too, because a newer one would have none.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Holds nothing., support: full}
  diff_mode: {description: Lists the held packages., support: full}
options:
  family:
    description: The operating system's family.
    type: str
    choices: [Debian, RedHat]
    required: true
  held:
    description: Whether the packages are held or released.
    type: bool
    default: true
"""

EXAMPLES = """
- name: Hold the driver
  gpuhpc.cluster.nvidia_holds:
    family: Debian
"""

RETURN = """
packages: {description: The driver's held packages., returned: success, type: list, elements: str}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._nvidia.nvidia_holds import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
