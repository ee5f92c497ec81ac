#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: address_proof
short_description: Check that this host reaches the addresses that are about to be recorded
description:
  - Runs on the Slurm controller. An answer to a ping counts, as does any answer on the port of SSH or of slurmd.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Runs as usual., support: full}
  diff_mode: {description: Changes nothing., support: N/A, details: There is no difference to show.}
options:
  addresses: {description: By inventory name., type: dict, required: true}
"""

EXAMPLES = """
- name: Try a new node's address
  gpuhpc.cluster.address_proof:
    addresses: {gpu01: 10.0.0.5}
"""

RETURN = ""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.errors import ClusterError
from ..module_utils._base.module_main import finish
from ..module_utils._lifecycle import maintenance
from ..module_utils._network import reachability

PARALLEL_HOSTS = 64


def prove(module: Any) -> dict[str, Any]:
    addresses = module.params["addresses"]
    with ThreadPoolExecutor(PARALLEL_HOSTS) as pool:
        answers = dict(zip(addresses, pool.map(reachability.is_reachable, addresses.values())))
    if silent := [f"{host} at {addresses[host]}" for host, answers_us in answers.items() if not answers_us]:
        raise ClusterError(
            f"The controller cannot reach {maintenance.listed(silent)}, so that was not recorded. Set slurm_subnet to "
            "a network that joins all hosts, or let the controller's pings through."
        )
    return {"changed": False}


def main() -> None:
    finish(AnsibleModule({"addresses": {"type": "dict", "required": True}}, supports_check_mode=True), prove)


if __name__ == "__main__":
    main()
