"""Which kernel modules and which CUDA release a GPU can use, by its PCI device id."""

from __future__ import annotations

from collections.abc import Iterable

FIRST_MAXWELL = 0x1340
FIRST_TURING = 0x1E00
FIRST_BLACKWELL = 0x2900
CUDA_12 = "12.9.1"
CUDA_13 = "13.0.2"
OLDEST_DRIVER_FOR_CUDA = {11: 450, 12: 525, 13: 580}


def has_older_than(first_id: int, pci_ids: Iterable[str]) -> bool:
    return any(int(pci_id, 16) < first_id for pci_id in pci_ids)


def kernel_modules(pci_ids: list[str]) -> str:
    return "proprietary" if has_older_than(FIRST_TURING, pci_ids) else "open"


def cuda_obstacle(version: str, pci_ids: list[str], driver_version: str | None) -> str | None:
    major = int(version.partition(".")[0])
    if major >= 13 and has_older_than(FIRST_TURING, pci_ids):
        return f"CUDA {version} cannot compile for GPUs older than Turing"
    oldest_driver = OLDEST_DRIVER_FOR_CUDA.get(major, 0)
    if driver_version and int(driver_version.partition(".")[0]) < oldest_driver:
        return f"CUDA {version} needs driver {oldest_driver} or newer, and this is {driver_version}"
    return None


def cuda_for_all(hosts: Iterable[tuple[list[str], str | None]]) -> str:
    """One release for the cluster, so that a program compiled on a login host runs on every node."""
    return CUDA_12 if any(cuda_obstacle(CUDA_13, pci_ids, driver) for pci_ids, driver in hosts) else CUDA_13


def driver_obstacle(os_release: str, pci_ids: list[str]) -> str | None:
    """Why the nvidia_driver role has no driver to offer, if so."""
    has_blackwell = any(int(pci_id, 16) >= FIRST_BLACKWELL for pci_id in pci_ids)
    if has_older_than(FIRST_MAXWELL, pci_ids):
        return "no maintained driver runs GPUs older than Maxwell"
    if has_blackwell and kernel_modules(pci_ids) == "proprietary":
        return "Blackwell needs the open kernel modules, and GPUs older than Turing the proprietary ones"
    if has_blackwell and os_release == "debian12":
        return "Debian 12's driver is too old for Blackwell"
    if os_release == "debian13" and kernel_modules(pci_ids) == "proprietary":
        return "NVIDIA's repository for Debian 13 has no driver for GPUs older than Turing"
    return None
