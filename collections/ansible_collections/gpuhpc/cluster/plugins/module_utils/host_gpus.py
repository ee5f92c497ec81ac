"""Reads a host's GPUs from PCI, which needs no driver, and from NVML, which does."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from . import nvml

PCI_DEVICES = Path("/sys/bus/pci/devices")
NVIDIA = "0x10de"
GPU_CLASSES = ("0x0300", "0x0302")


def pci_device_ids(devices: Path = PCI_DEVICES) -> list[str]:
    return [
        (slot / "device").read_text().strip().removeprefix("0x")
        for slot in sorted(devices.glob("*"))
        if (slot / "vendor").read_text().strip() == NVIDIA
        and (slot / "class").read_text().startswith(GPU_CLASSES)
        # A GPU that is passed through to a virtual machine is not this host's.
        and (slot / "driver").resolve().name != "vfio-pci"
    ]


def read() -> dict[str, Any]:
    pci_ids = pci_device_ids()
    driver: dict[str, Any] = {"installed": False, "version": None, "gpus": [], "error": None}
    if pci_ids:
        try:
            driver.update(nvml.read(), installed=True)
        except nvml.NvmlError as error:
            driver.update(installed=not isinstance(error, nvml.NvmlMissingError), error=str(error))
    return {"pci_gpus": pci_ids, "driver": driver}
