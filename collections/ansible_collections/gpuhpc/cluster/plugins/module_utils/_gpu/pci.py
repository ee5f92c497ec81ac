"""NVIDIA's devices as PCI shows them, which needs no driver."""

from __future__ import annotations

from pathlib import Path

DEVICES = Path("/sys/bus/pci/devices")
NVIDIA = "0x10de"
GPU_CLASSES = ("0x0300", "0x0302")


def bound_driver(slot: Path) -> str:
    return (slot / "driver").resolve().name


def device_id(slot: Path) -> str:
    return (slot / "device").read_text().strip().removeprefix("0x")


def slots(devices: Path, classes: str | tuple[str, ...]) -> list[Path]:
    return [
        slot
        for slot in sorted(devices.glob("*"))
        if (slot / "vendor").read_text().strip() == NVIDIA
        and (slot / "class").read_text().startswith(classes)
        # A device that is passed through to a virtual machine is not this host's.
        and bound_driver(slot) != "vfio-pci"
    ]


def gpu_folders(devices: Path = DEVICES) -> list[Path]:
    """In the tree of devices, where a folder's parents are its bridges."""
    return [slot.resolve() for slot in slots(devices, GPU_CLASSES)]
