"""The module slurm_node: describe a host for the cluster's records."""

from __future__ import annotations

import re
from ctypes.util import find_library
from typing import Any, cast

from .._base.record_types import HostRecord
from .._base.runner import attempt, run
from .._fabric import node_ports
from .._gpu import gpu_probe, nvlink, nvlink_domain, nvml, pci
from .._mig import mig_gpus
from .._scratch import scratch
from .._slurm_conf import gres_lines, hardware, node_lines, sockets
from . import host_gpus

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
IDENTITY = {
    **{key: {"type": "str", "required": True} for key in ("name", "inventory_name", "hostname", "address", "network")},
    "full_name": {"type": "str", "default": ""},
    "in_dns": {"type": "bool", "default": False},
}
OPTIONS: dict[str, Any] = {
    "identity": {"type": "dict", "required": True, "options": IDENTITY},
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
    "private_shm": {"type": "bool", "default": False},
}


def probe() -> str:
    # Before 24.11.6, `slurmd -C` unloads NVML twice and can crash. A preloaded library is never unloaded.
    # A host from a GPU image has the library even without a GPU.
    result = attempt(["slurmd", "-C"], environment={"LD_PRELOAD": nvml.LIBRARY} if find_library("nvidia-ml") else {})
    return result.output or f"nothing, with exit status {result.status}"


def slurmd_series() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", run(["slurmd", "--version"]))[:2]))


def interface_with(address: str) -> str:
    words = attempt(["ip", "-4", "-oneline", "address", "show", "to", address]).stdout.split()
    return words[1] if words else ""


def apply(module: Any) -> dict[str, Any]:
    options = module.params
    wanted = {key: options[key] for key in WANTED}
    record = cast(HostRecord, {**options["identity"], "found": {}, "wanted": wanted})
    if not options["compute"]:
        return {"changed": False, "record": record}
    if options["private_shm"]:
        record["wanted"]["private_shm"] = True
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
    if gpus["driver"]["gpus"]:
        record["found"]["pcie_widths"] = gpu_probe.pcie_widths()
        if domain := nvlink_domain.read():
            record["found"]["nvlink_domain"] = domain
    interface = interface_with(record["address"])
    ports = node_ports.read(pci.gpu_folders(), interface, node_ports.recorded())
    if ports.for_record:
        record["found"]["ports"] = ports.for_record
    record["found"]["scratch_mb"] = scratch.size_mb()
    node_lines.refuse_corrections(node := node_lines.from_record(record))
    [line] = node_lines.lines({record["name"]: node})
    warnings = [f"{record['inventory_name']}: {warning}" for warning in warnings + gres_lines.warnings(record["found"])]
    network = {"interface": interface, "rails": [f"{each.port['adapter']}:{each.port['port']}" for each in ports.rails]}
    return {"changed": False, "record": record, "node_line": line, "warnings": warnings, **network}
