#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: cluster_hosts
short_description: List the cluster in /etc/hosts, and take the host's own name off loopback
description:
  - Keeps one marked block of lines. A loopback entry for the host's own name, which makes MPI jobs hang, gets the
    host's cluster address instead.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Writes nothing., support: full}
  diff_mode: {description: Shows the file., support: full}
options:
  lines:
    description: The block's lines.
    type: list
    elements: str
    required: true
  address:
    description: The host's address in the cluster. Without it, loopback entries stay.
    type: str
  own_names:
    description: The first labels of the host's own names.
    type: list
    elements: str
    default: []
"""

EXAMPLES = """
- name: List two hosts
  gpuhpc.cluster.cluster_hosts:
    lines: [10.0.0.1 ctl, 10.0.0.2 gpu01]
    address: 10.0.0.2
    own_names: [gpu01]
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._network.cluster_hosts import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
