"""A node's hardware as its record holds it, and what to do when a new look differs from the record."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from .._base.errors import ClusterError
from .._base.record_types import Found
from .._gpu import gpu_types, nvlink
from . import cabling, slurmd_c

# Kernel updates and reboots move a host's memory by a few MB.
MEMORY_DRIFT = 0.01
MEMORY_LOSS = 0.10


def describe(output: str, pci_gpus: list[str], driver: Mapping[str, Any]) -> tuple[Found, list[str]]:
    """The `found` part of a record, and warnings."""
    node = slurmd_c.parse(output)
    detected = slurmd_c.gpu_counts(node.get("Gres", ""))
    if driver["gpus"] and (sum(detected.values()) < len(driver["gpus"]) or slurmd_c.gpu_plugins(output) - {"nvml"}):
        raise ClusterError(
            f"The driver shows {len(driver['gpus'])} GPUs, but `slurmd -C` does not find them through NVML. "
            "Install a Slurm that has gpu_nvml.so, as slurm_build does."
        )

    warnings = []
    geometry = {key: node[key] for key in slurmd_c.NUMBERS}
    threads = node["Boards"] * node["SocketsPerBoard"] * node["CoresPerSocket"] * node["ThreadsPerCore"]
    if node["CPUs"] != threads:
        geometry["CPUs"] = threads
        warnings.append(f"`slurmd -C` counts {node['CPUs']} CPUs in a layout of {threads}; Slurm gets {threads}.")
    if any(name in gpu_types.UNNAMED_TYPES for name in detected):
        warnings.append("Slurm cannot name this node's GPUs, so they have no type. Ask for them with --gres=gpu:N.")
    if empty := [str(index) for index, gpu in enumerate(driver["gpus"]) if gpu.get("slices") == []]:
        warnings.append(f"GPU {', '.join(empty)} has MIG on but no slices, so jobs fail on it. Give `mig` a layout.")
    found: Found = {
        "geometry": geometry,
        "detected_gpus": detected,
        "gpus": driver["gpus"],
        "pci_gpus": pci_gpus,
        "driver_version": driver["version"],
        "accepted_unusable_gpus": 0,
    }
    return found, warnings


def slices(found: Found) -> list[Any]:
    return [gpu.get("slices") for gpu in found.get("gpus", [])]


def loss(old: Found, new: Found) -> str | None:
    unusable = len(new["pci_gpus"]) - len(new["gpus"])
    if old and len(new["gpus"]) < len(old["gpus"]):
        return f"{len(new['gpus'])} of {len(old['gpus'])} recorded GPUs found"
    if unusable > old.get("accepted_unusable_gpus", 0):
        return f"the driver shows {len(new['gpus'])} of {len(new['pci_gpus'])} GPUs on PCI"
    if old and new["geometry"]["RealMemory"] < old["geometry"]["RealMemory"] * (1 - MEMORY_LOSS):
        return f"{new['geometry']['RealMemory']} of {old['geometry']['RealMemory']} recorded MB found"
    return nvlink.loss(old, new)


def reconcile(old: Found, new: Found, accept: bool) -> tuple[Found, str | None]:
    """The hardware to record, and an alarm if some is missing. Either side is empty for a host that runs no jobs."""
    if not new:
        return new, None
    if not accept and (alarm := loss(old, new)):
        return old or new, alarm
    found: Found = {**new, "accepted_unusable_gpus": max(len(new["pci_gpus"]) - len(new["gpus"]), 0)}
    if old and abs(new["geometry"]["RealMemory"] / old["geometry"]["RealMemory"] - 1) <= MEMORY_DRIFT:
        found["geometry"] = {**new["geometry"], "RealMemory": old["geometry"]["RealMemory"]}
    # The health check judges a link that has narrowed.
    if not accept and "pcie_widths" in old and old["pci_gpus"] == new["pci_gpus"] and "pcie_widths" in new:
        found["pcie_widths"] = list(map(max, zip_longest(old["pcie_widths"], new["pcie_widths"], fillvalue=0)))
    if ports := cabling.reconcile(old.get("ports", []), new.get("ports", []), accept):
        found["ports"] = ports
    # After a boot, the GPUs take a while to join their domain.
    if not accept and "nvlink_domain" in old:
        found.setdefault("nvlink_domain", old["nvlink_domain"])
    return found, None
