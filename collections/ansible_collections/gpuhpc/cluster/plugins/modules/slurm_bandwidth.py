#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: slurm_bandwidth
short_description: Drain the nodes whose GPUs copy more slowly than their peers'
description:
  - Runs on the Slurm controller, which keeps the last good result of each node.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Is skipped., support: none}
  diff_mode: {description: Shows no difference., support: none}
options:
  rates:
    description: By inventory name, the result of M(gpuhpc.cluster.gpu_bandwidth).
    type: dict
    required: true
  percent:
    description: The share of its peers' median that each pair of GPUs must reach.
    type: int
    required: true
"""

EXAMPLES = """
- name: Judge one node
  gpuhpc.cluster.slurm_bandwidth:
    rates: {gpu01: "{{ measured.rates }}"}
    percent: 70
  delegate_to: ctl
"""

RETURN = """
slow: {description: The worst pair of each node that is too slow., returned: success, type: dict}
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._base.records import RecordStore
from ..module_utils._health import bandwidth_peers
from ..module_utils._slurm.slurmctld import Slurmctld


def judge(module: Any) -> dict[str, Any]:
    store = RecordStore()
    with store.locked():
        return bandwidth_peers.judge(store, Slurmctld(), module.params["rates"], module.params["percent"])


def main() -> None:
    options = {"rates": {"type": "dict", "required": True}, "percent": {"type": "int", "required": True}}
    finish(AnsibleModule(options), judge)


if __name__ == "__main__":
    main()
