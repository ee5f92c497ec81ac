#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: directory_proof
short_description: Search the directory as SSSD would
description:
  - Fails for a wrong CA, password, base or group.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Runs as usual., support: full}
options:
  uris:
    description: The servers.
    type: list
    elements: str
    required: true
  base:
    description: Where to search.
    type: str
    required: true
  ca:
    description: In PEM.
    type: str
    required: true
  bind_dn:
    description: Who searches.
    type: str
    default: ""
  password:
    description: That account's.
    type: str
    default: ""
  groups:
    description: Groups that must exist.
    type: list
    elements: str
    default: []
"""

EXAMPLES = """
- name: Search the directory as SSSD would
  gpuhpc.cluster.directory_proof:
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._directory.directory_proof import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
