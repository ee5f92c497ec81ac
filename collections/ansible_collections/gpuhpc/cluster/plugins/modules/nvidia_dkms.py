#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: nvidia_dkms
short_description: Make sure that DKMS has built the NVIDIA driver for a kernel
description:
  - dnf and NVIDIA's runfile succeed even when the build fails. This builds again, and reports the compiler's error.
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

import time
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.errors import ClusterError
from ..module_utils._base.module_main import finish
from ..module_utils._nvidia import dkms

RECENT_SECONDS = 600


def converge(module: Any) -> dict[str, Any]:
    kernel, failure = module.params["kernel"], module.params["failure"]
    if failure is not None:
        raise ClusterError(dkms.explain_failure(kernel, time.time() - RECENT_SECONDS) or failure)
    version, changed = dkms.ensure_built(kernel, module.check_mode)
    return {"changed": changed, "version": version}


def main() -> None:
    options = {"kernel": {"type": "str", "required": True}, "failure": {"type": "str"}}
    finish(AnsibleModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
