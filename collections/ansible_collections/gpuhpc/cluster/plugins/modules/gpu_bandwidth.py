#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: gpu_bandwidth
short_description: Measure copies between a node's GPUs
description:
  - Copies 2 GB from each GPU to each other one. The node must have no job.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Is skipped., support: none}
  diff_mode: {description: Shows no difference., support: none}
"""

EXAMPLES = """
- name: Measure
  gpuhpc.cluster.gpu_bandwidth:
"""

RETURN = """
rates: {description: "GB/s by pair of GPUs, in PCI order.", returned: success, type: dict, sample: {0 to 1: 131.5}}
"""

import os
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._gpu import bandwidth


def measure(module: Any) -> dict[str, Any]:
    os.environ["CUDA_DEVICE_ORDER"] = "PCI_BUS_ID"
    return {"changed": False, "rates": bandwidth.measure()}


def main() -> None:
    finish(AnsibleModule({}), measure)


if __name__ == "__main__":
    main()
