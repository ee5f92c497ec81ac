#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: nccl_archive
short_description: Install NCCL
description:
  - Unpacks NVIDIA's archive, unless all its files are there.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
options:
  source:
    description: The archive's address, or its path on the host.
    type: str
    required: true
  checksum:
    description: Its SHA-256.
    type: str
    required: true
  dest:
    description: The folder for it.
    type: path
    required: true
"""

EXAMPLES = """
- name: Install NCCL
  gpuhpc.cluster.nccl_archive:
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._nvidia.nccl_archive import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
