"""Checks what GPUDirect RDMA needs. Without it, all traffic between nodes is copied through the CPU's memory."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

from .._base import listing
from . import rails
from .adapters import Look, text

FIRST_KERNEL_WITH_DMA_BUF = (5, 12)
EXTENDED_CAPABILITIES, ACS = 0x100, 0x000D
# The bits of ACS's control register that send a peer's requests and completions up to the CPU.
REDIRECTS = 0x0C
ROOT = Path("/")


def redirects(bridge: Path) -> bool:
    config = (bridge / "config").read_bytes() if (bridge / "config").exists() else b""
    offset, seen = EXTENDED_CAPABILITIES, set()
    while offset and offset not in seen and offset + 8 <= len(config):
        seen.add(offset)
        kind, following, _abilities, control = struct.unpack_from("<4H", config, offset)
        if kind == ACS:
            return bool(control & REDIRECTS)
        offset = following >> 4
    return False


def redirecting_bridges(gpus: Sequence[Path], ports: Sequence[Look]) -> list[str]:
    pairs = [(gpu, look.device) for gpu in gpus for look in ports]
    near = [pair for pair in pairs if rails.nearness(*pair) == rails.SAME_PCIE_SWITCH]
    # The bridges above both ends are not on the way.
    between = {bridge for gpu, adapter in near for bridge in rails.bridges_above(gpu) ^ rails.bridges_above(adapter)}
    return sorted(bridge.name for bridge in between if redirects(bridge))


def dma_buf_obstacles(root: Path) -> Iterator[str]:
    driver, release = text(root / "proc/driver/nvidia/version"), text(root / "proc/sys/kernel/osrelease")
    has_peermem = (root / "sys/module/nvidia_peermem").exists()
    lack = "GPUDirect RDMA has only the old nvidia_peermem" if has_peermem else "GPUDirect RDMA is off"
    if driver and "Open Kernel Module" not in driver:
        yield f"{lack}: dma-buf needs the open kernel modules. Set nvidia_driver_modules to open"
    if tuple(map(int, re.findall(r"\d+", release)[:2])) < FIRST_KERNEL_WITH_DMA_BUF:
        yield f"{lack}: dma-buf needs Linux 5.12. Boot a newer kernel"


def obstacles(gpus: Sequence[Path], ports: Sequence[Look], root: Path = ROOT) -> list[str]:
    found = list(dma_buf_obstacles(root))
    # A hypervisor needs ACS to keep its guests apart.
    is_virtual = re.search(r"^flags\s*:.* hypervisor\b", text(root / "proc/cpuinfo"), re.MULTILINE)
    if not is_virtual and (bridges := redirecting_bridges(gpus, ports)):
        found.append(
            f"PCIe ACS on {listing.first_of(bridges, 3)} sends GPUDirect's traffic through the CPU. Switch ACS off in "
            "the firmware's settings"
        )
    return found
