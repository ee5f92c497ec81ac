#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: cluster_hosts
short_description: List the cluster in /etc/hosts, and take the host's own name off loopback
description:
  - Keeps one marked block of lines. A loopback entry for the host's own name, which makes MPI jobs hang, gets the
    host's cluster address instead.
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

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._network import hosts_file
from ..module_utils._network.hosts_file import PATH as HOSTS


def converge(module: Any) -> dict[str, Any]:
    before = HOSTS.read_text(errors="surrogateescape")
    after = hosts_file.updated(before, module.params["lines"], module.params["address"], module.params["own_names"])
    if after != before and not module.check_mode:
        staged = Path(module.tmpdir, "hosts")
        staged.write_text(after, errors="surrogateescape")
        module.atomic_move(str(staged), str(HOSTS))
    diff = {"before": before, "after": after, "before_header": str(HOSTS), "after_header": str(HOSTS)}
    return {"changed": after != before, "diff": diff}


def main() -> None:
    options = {
        "lines": {"type": "list", "elements": "str", "required": True},
        "address": {"type": "str"},
        "own_names": {"type": "list", "elements": "str", "default": []},
    }
    finish(AnsibleModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
