#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: gpu_burn_in
short_description: Load a node's GPUs, and check the results
description:
  - Runs matrix products and memory tests on all GPUs at once. The node must have no job.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Is skipped., support: none}
  diff_mode: {description: Shows no difference., support: none}
options:
  seconds: {description: The least time that it runs., type: int, required: true}
  matrix_size: {description: The rows of each matrix., type: int, required: true}
"""

EXAMPLES = """
- name: Load the GPUs for a minute
  gpuhpc.cluster.gpu_burn_in:
    seconds: 60
    matrix_size: 8192
"""

RETURN = """
gpus: {description: The speed and heat and errors of each GPU., returned: success, type: list, elements: dict}
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._gpu import burn_in


def load(module: Any) -> dict[str, Any]:
    return {"changed": False, "gpus": burn_in.run(module.params["seconds"], module.params["matrix_size"])}


def main() -> None:
    finish(AnsibleModule({name: {"type": "int", "required": True} for name in ("seconds", "matrix_size")}), load)


if __name__ == "__main__":
    main()
