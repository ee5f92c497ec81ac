#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: slurm_node
short_description: Describe a host for the cluster's records
description:
  - On a compute node, runs C(slurmd -C) and reads the GPUs and their NVLink groups from PCI and NVML.
  - Returns the record that M(gpuhpc.cluster.slurm_cluster) stores on the controller. Changes nothing itself.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Runs as usual., support: full}
  diff_mode: {description: Changes nothing., support: N/A, details: The slurm_cluster module shows the difference.}
options:
  identity:
    description: How the cluster knows the host.
    type: dict
    required: true
    suboptions:
      name: {description: The node's name in Slurm., type: str, required: true}
      inventory_name: {description: Its name in the inventory., type: str, required: true}
      hostname: {description: What the host calls itself., type: str, required: true}
      address: {description: The IPv4 address at which its peers reach it., type: str, required: true}
      network: {description: The subnet of that address., type: str, required: true}
      full_name: {description: Its name with a domain if it has one., type: str, default: ""}
      in_dns: {description: Whether to leave the host out of /etc/hosts., type: bool, default: false}
  compute:
    description: Whether the host runs jobs. Other hosts are recorded for their name and address.
    type: bool
    default: true
  login:
    description: Whether users log in to it. The firewalls let all TCP in from login hosts and compute nodes.
    type: bool
    default: true
  cuda_release:
    description: The release that C(cuda_version) set to V(auto) stands for, which the cluster then keeps.
    type: str
  groups:
    description: The host's inventory groups, by which partitions choose their nodes.
    type: list
    elements: str
    default: []
  node_conf:
    description: Keys for the C(NodeName) line, in Slurm's spelling.
    type: dict
    default: {}
  gpu_aliases:
    description: Shorter GPU types, by default type.
    type: dict
    default: {}
  gpu_shards:
    description: How many jobs may share each GPU or slice, as Slurm's C(shard).
    type: int
    default: 0
  mig_strategy:
    description: With C(mixed), a request without a type gets no MIG slice.
    type: str
    choices: [mixed, single]
    default: mixed
  slurmd_parameters:
    description: The site's C(SlurmdParameters), which may say how sockets are counted.
    type: str
    default: ""
  reserved_memory_mb:
    description: Memory kept from jobs. By default 3%, at least 1 GB, and at most an eighth.
    type: int
"""

EXAMPLES = """
- name: Describe the node
  gpuhpc.cluster.slurm_node:
    identity: {name: gpu01, inventory_name: gpu01, hostname: gpu01, address: 10.0.0.5, network: 10.0.0.0/24}
    gpu_aliases: {h200_nvl: h200}
  register: node
"""

RETURN = """
record:
  description: The identity, with the hardware under C(found) and the settings under C(wanted).
  returned: success
  type: dict
node_line:
  description: The line that this node would have alone in slurm.conf.
  returned: on compute nodes
  type: str
  sample: NodeName=gpu01 CPUs=8 Boards=1 SocketsPerBoard=1 CoresPerSocket=8 ThreadsPerCore=1 RealMemory=30720
"""

import re
from ctypes.util import find_library
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._base.runner import attempt, run
from ..module_utils._facts import host_gpus
from ..module_utils._gpu import nvlink, nvml
from ..module_utils._mig import mig_gpus
from ..module_utils._scratch import scratch
from ..module_utils._slurm_conf import gres_lines, hardware, node_lines, sockets

WANTED = (
    "login",
    "cuda_release",
    "groups",
    "node_conf",
    "gpu_aliases",
    "gpu_shards",
    "mig_strategy",
    "reserved_memory_mb",
)


def probe() -> str:
    # Before 24.11.6, `slurmd -C` unloads NVML twice and can crash. A preloaded library is never unloaded.
    # A host from a GPU image has the library even without a GPU.
    result = attempt(["slurmd", "-C"], environment={"LD_PRELOAD": nvml.LIBRARY} if find_library("nvidia-ml") else {})
    return result.output or f"nothing, with exit status {result.status}"


def slurmd_series() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", run(["slurmd", "--version"]))[:2]))


def describe(module: Any) -> dict[str, Any]:
    options = module.params
    wanted = {key: options[key] for key in WANTED}
    record = {**options["identity"], "found": {}, "wanted": wanted}
    if not options["compute"]:
        return {"changed": False, "record": record}
    gpus = host_gpus.read()
    record["found"], warnings = hardware.describe(probe(), gpus["pci_gpus"], gpus["driver"])
    record["found"]["infiniband"] = gpus["infiniband"]
    record["found"]["has_nvswitch"] = bool(gpus["nvswitch"])
    affinities = sockets.read_affinities() if gpus["driver"]["gpus"] else []
    rule = sockets.rule_in(options["slurmd_parameters"])
    record["found"] |= sockets.fit(
        record["found"]["geometry"], sockets.read_topology(), affinities, rule, slurmd_series() < (25, 11)
    )
    record["found"]["mig_layout"] = mig_gpus.layout_name(map(mig_gpus.Gpu.from_dict, gpus["mig"]["gpus"]))
    record["found"]["nvlink"] = nvlink.read() if gpus["driver"]["gpus"] else nvlink.layout([])
    record["found"]["scratch_mb"] = scratch.size_mb()
    node_lines.refuse_corrections(node := node_lines.from_record(record))
    [line] = node_lines.lines({record["name"]: node})
    warnings = [f"{record['inventory_name']}: {warning}" for warning in warnings + gres_lines.warnings(record["found"])]
    return {"changed": False, "record": record, "node_line": line, "warnings": warnings}


def main() -> None:
    identity = {
        **{
            key: {"type": "str", "required": True}
            for key in ("name", "inventory_name", "hostname", "address", "network")
        },
        "full_name": {"type": "str", "default": ""},
        "in_dns": {"type": "bool", "default": False},
    }
    options = {
        "identity": {"type": "dict", "required": True, "options": identity},
        "compute": {"type": "bool", "default": True},
        "login": {"type": "bool", "default": True},
        "cuda_release": {"type": "str"},
        "groups": {"type": "list", "elements": "str", "default": []},
        "node_conf": {"type": "dict", "default": {}},
        "gpu_aliases": {"type": "dict", "default": {}},
        "gpu_shards": {"type": "int", "default": 0},
        "mig_strategy": {"type": "str", "choices": ["mixed", "single"], "default": "mixed"},
        "slurmd_parameters": {"type": "str", "default": ""},
        "reserved_memory_mb": {"type": "int"},
    }
    finish(AnsibleModule(options, supports_check_mode=True), describe)


if __name__ == "__main__":
    main()
