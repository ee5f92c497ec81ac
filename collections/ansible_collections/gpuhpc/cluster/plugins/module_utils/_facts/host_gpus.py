"""Reads a host's GPUs and their interconnects from PCI, which needs no driver, and from NVML, which does."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Any

from .._base.errors import ClusterError
from .._fabric.adapters import manages_nvswitch
from .._gpu import gpu_probe, nvml
from .._gpu.pci import DEVICES, GPU_CLASSES, bound_driver, device_id, slots
from .._mig.mig_driver import MigDriver

INFINIBAND_DEVICES = Path("/sys/class/infiniband")
NVSWITCH_CLASS = "0x0680"
# NVIDIA's old chipsets have bridges of the same class.
FIRST_NVSWITCH_ID = 0x1A00
RIVAL_DRIVERS = ("nouveau", "nova_core", "NovaCore")
NO_DRIVER: dict[str, Any] = {"installed": False, "version": None, "gpus": [], "error": None}
NO_MIG: dict[str, Any] = {"gpus": [], "error": None}
ANSWER_SECONDS = 120


def pci_device_ids(devices: Path = DEVICES) -> list[str]:
    return [device_id(slot) for slot in slots(devices, GPU_CLASSES)]


def interconnects(devices: Path = DEVICES, adapters: Path = INFINIBAND_DEVICES) -> dict[str, Any]:
    """The host's NVLink switches and InfiniBand adapters.

    From NVLink 5 on, the switches are not on PCI. They hide behind InfiniBand adapters, which carry no traffic.
    """
    managers = [adapter for adapter in adapters.glob("*") if manages_nvswitch(adapter)]
    on_pci = any(int(device_id(slot), 16) >= FIRST_NVSWITCH_ID for slot in slots(devices, NVSWITCH_CLASS))
    links = [link for link in adapters.glob("*/ports/*/link_layer") if link.parents[2] not in managers]
    return {
        "nvswitch": "infiniband" if managers else "pci" if on_pci else None,
        "infiniband": any(link.read_text().strip() == "InfiniBand" for link in links),
        "has_rdma": bool(links),
    }


def mig_state() -> dict[str, Any]:
    """The GPUs' MIG state, or the error of a driver that cannot tell, as in some virtual GPUs."""
    try:
        return {"gpus": [asdict(gpu) for gpu in MigDriver().gpus()], "error": None}
    except nvml.NvmlError as error:
        return {"gpus": [], "error": str(error)}


def ask_driver() -> dict[str, Any]:
    try:
        driver = {**NO_DRIVER, **nvml.read(), "installed": True}
    except nvml.NvmlError as error:
        driver = {**NO_DRIVER, "installed": not isinstance(error, nvml.NvmlMissingError), "error": str(error)}
    return {"driver": driver, "mig": mig_state() if driver["gpus"] else NO_MIG}


def read(seconds: int = ANSWER_SECONDS) -> dict[str, Any]:
    """The GPUs and their driver, within a time limit, so that one stuck GPU does not hold up all hosts."""
    pci_ids = pci_device_ids()
    found = (
        gpu_probe.within(seconds, ask_driver, takes_turns=False) if pci_ids else {"driver": NO_DRIVER, "mig": NO_MIG}
    )
    if "error" in found:
        raise ClusterError(f"This host is left out: {found['error']}. See `dmesg` there, and reboot it.")
    has_rival = any(bound_driver(slot) in RIVAL_DRIVERS for slot in slots(DEVICES, GPU_CLASSES))
    return {"pci_gpus": pci_ids, **found, "nouveau_holds_gpu": has_rival, **interconnects()}
