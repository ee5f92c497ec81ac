#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: host_facts
short_description: Read what the collection needs to know of a host
description:
  - Waits for cloud-init and the package manager, then reads the operating system, packages, addresses, GPUs and any
    Slurm records. It needs no driver and changes nothing.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Runs as usual., support: full}
  diff_mode: {description: Changes nothing., support: N/A, details: There is no difference to show.}
options:
  file_patterns:
    description: The files whose checksums to read. Unless given, those that the roles declare.
    type: list
    elements: str
    default: []
  slurm_uid:
    description: The id that the C(slurm) account should have, to see who holds it.
    type: int
    required: true
  slurm_gid:
    description: The same for its group. By default O(slurm_uid).
    type: int
  wait_seconds:
    description: How long to wait for cloud-init and the package manager.
    type: int
    default: 0
  gpu_wait_seconds:
    description: How long the GPUs may take to answer, before the module fails.
    type: int
    default: 120
  dns_name:
    description: The name whose full form is looked up. The host's own short name by default.
    type: str
  calendar:
    description: A time for a systemd timer, to see whether this host understands it.
    type: str
  look_for_headers:
    description: Ask the repositories for the running kernel's headers, as is done anyway where a GPU lacks a driver.
    type: bool
    default: false
"""

EXAMPLES = """
- name: Inspect the host
  gpuhpc.cluster.host_facts:
    slurm_uid: 64030
"""

RETURN = """
ansible_facts:
  description: One fact, C(gpuhpc), which the collection's roles read. Its keys may change between releases.
  returned: success
  type: dict
"""

import time
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base import installed_files
from ..module_utils._base.module_main import finish
from ..module_utils._facts import host_gpus, host_sharing, host_software, reboots
from ..module_utils._host import host_kernel, host_network, host_packages, host_system
from ..module_utils._nvidia import driver_files
from ..module_utils._slurm import host_slurm


def read_facts(module: Any) -> dict[str, Any]:
    facts: dict[str, Any] = {
        "unsettled": host_system.wait_until_settled(module.params["wait_seconds"]),
        **host_system.read(module.params["slurm_uid"], module.params["slurm_gid"] or module.params["slurm_uid"]),
        **host_network.read(module.params["dns_name"]),
        **host_gpus.read(module.params["gpu_wait_seconds"]),
        **host_slurm.read(),
        **host_software.read(),
        **host_sharing.read(module.params["calendar"]),
        "driver_files": driver_files.read(),
        "files": installed_files.read(module.params["file_patterns"]),
    }
    facts |= host_packages.read(facts["os"]["family"])
    lacks_driver = facts["driver"]["error"] is not None
    facts["kernel"] = host_kernel.read(facts["os"]["family"], lacks_driver or module.params["look_for_headers"])
    facts["reboot_reasons"] = reboots.pending(facts["kernel"]["release"])
    facts["time"] = time.time()
    return {"changed": False, "ansible_facts": {"gpuhpc": facts}}


def main() -> None:
    options = {
        "slurm_uid": {"type": "int", "required": True},
        "slurm_gid": {"type": "int"},
        "wait_seconds": {"type": "int", "default": 0},
        "gpu_wait_seconds": {"type": "int", "default": host_gpus.ANSWER_SECONDS},
        "file_patterns": {"type": "list", "elements": "str", "default": []},
        "dns_name": {"type": "str"},
        "calendar": {"type": "str"},
        "look_for_headers": {"type": "bool", "default": False},
    }
    finish(AnsibleModule(options, supports_check_mode=True), read_facts)


if __name__ == "__main__":
    main()
