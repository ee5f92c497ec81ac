"""Tells the adapters that serve the GPUs from those for storage or management, by where they sit on PCIe."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from .adapters import Look, text

ELSEWHERE, SAME_SOCKET, SAME_PCIE_SWITCH = range(3)
PCI_ADDRESS = re.compile(r"[0-9a-f]{4,}:[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]")


def bridges_above(device: Path) -> set[Path]:
    return {parent for parent in device.parents if PCI_ADDRESS.fullmatch(parent.name)}


def nearness(gpu: Path, adapter: Path) -> int:
    if bridges_above(gpu) & bridges_above(adapter):
        return SAME_PCIE_SWITCH
    return SAME_SOCKET if text(gpu / "numa_node") == text(adapter / "numa_node") else ELSEWHERE


def among(looks: Sequence[Look], gpus: Sequence[Path]) -> list[Look]:
    """The ports that are nearest to a GPU. NCCL cannot mix InfiniBand with RoCE, so the first wins a tie."""
    ranks = [
        (max((nearness(gpu, look.device) for gpu in gpus), default=ELSEWHERE), look.port["is_infiniband"])
        for look in looks
    ]
    return [look for look, rank in zip(looks, ranks) if rank == max(ranks)]
