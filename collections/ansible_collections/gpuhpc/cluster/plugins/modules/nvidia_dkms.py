#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: nvidia_dkms
short_description: Make sure that DKMS has built the NVIDIA driver for a kernel
description:
  - dnf and NVIDIA's runfile succeed even when the build fails. This builds again, and reports the compiler's error.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Builds nothing., support: full}
  diff_mode: {description: Shows no difference., support: none}
options:
  kernel:
    description: The kernel's release.
    type: str
    required: true
  failure:
    description:
      - The message of an install that failed. The module then only fails, with the compiler's error if a recent log has
        one, and otherwise with this.
    type: str
"""

EXAMPLES = """
- name: Build for the running kernel
  gpuhpc.cluster.nvidia_dkms:
    kernel: "{{ ansible_facts['kernel'] }}"
"""

RETURN = """
version: {description: The driver's version., returned: success, type: str}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._nvidia.nvidia_dkms import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
