#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: cluster_firewall
short_description: Open TCP ports to the cluster alone
description:
  - Adds one rule per source and port range to an active firewalld or ufw, and removes those of its own that are no
    longer wanted. Other rules stay.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes no rule., support: full}
  diff_mode: {description: Shows the rules., support: full}
options:
  firewall:
    description: The active firewall.
    type: str
    choices: [firewalld, ufw]
    required: true
  service:
    description: Whose rules these are. Each service keeps its own.
    type: str
    choices: [slurm, nfs]
    default: slurm
  address:
    description: The host's address in the cluster. Its interface selects firewalld's zone.
    type: str
    required: true
  sources:
    description: IPv4 subnets.
    type: list
    elements: str
    required: true
  ports:
    description: Ports, or ranges such as V(61000-63999).
    type: list
    elements: str
    required: true
  peers:
    description: Addresses or subnets that may reach every TCP port. If omitted, those rules stay as they are.
    type: list
    elements: str
"""

EXAMPLES = """
- name: Let the cluster reach slurmd
  gpuhpc.cluster.cluster_firewall:
    firewall: ufw
    address: 10.0.0.5
    sources: [10.0.0.0/24]
    ports: ["6818"]
"""

RETURN = """
rules: {description: This module's rules in the firewall's own words., returned: success, type: list, elements: str}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._network.cluster_firewall import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
