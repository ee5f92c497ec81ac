"""What each kind of GPU needs of a driver and of CUDA, by its PCI device id."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

OPEN, PROPRIETARY = "open", "proprietary"
NO_LIMIT = 9999


@dataclass(frozen=True)
class Kind:
    name: str
    # The compute capability, as nvcc spells it after sm_.
    capability: int | None
    # The preferred kernel modules come first.
    modules: tuple[str, ...] = (OPEN, PROPRIETARY)
    first_branch: int = 0
    last_branch: int = NO_LIMIT
    first_cuda: tuple[int, int] = (0, 0)
    last_cuda_major: int = NO_LIMIT


KEPLER = Kind("Kepler or older", None, (PROPRIETARY,), last_branch=470, last_cuda_major=11)
MAXWELL = Kind("Maxwell", 52, (PROPRIETARY,), last_branch=580, last_cuda_major=12)
FIRST_MAXWELL = replace(MAXWELL, capability=50)
PASCAL = replace(MAXWELL, name="Pascal", capability=61)
TURING = Kind("Turing", 75)
AMPERE = Kind("Ampere", 86, first_cuda=(11, 1))
HOPPER = Kind("Hopper", 90, first_branch=525, first_cuda=(11, 8))
BLACKWELL = Kind("Blackwell", 100, (OPEN,), first_branch=570, first_cuda=(12, 8))
BLACKWELL_RTX = replace(BLACKWELL, capability=120)
LATE_BLACKWELL = replace(BLACKWELL, capability=103, first_branch=580, first_cuda=(12, 9))
UNKNOWN = Kind("a GPU newer than the collection's table", None, (OPEN,), first_branch=620, first_cuda=(13, 5))

# Each kind reaches from its id to the next row's. Generations interleave.
KIND_FROM_ID = {
    0x0000: KEPLER,
    0x1340: FIRST_MAXWELL,
    0x13BE: MAXWELL,
    0x15C0: replace(PASCAL, capability=60),
    0x1600: MAXWELL,
    0x1700: replace(PASCAL, capability=60),
    0x1740: FIRST_MAXWELL,
    0x17C0: MAXWELL,
    0x1B00: PASCAL,
    0x1D80: replace(MAXWELL, name="Volta", capability=70),
    0x1E00: TURING,
    0x2080: replace(AMPERE, capability=80, first_cuda=(11, 0)),
    0x2180: TURING,
    0x2200: AMPERE,
    0x2300: HOPPER,
    0x233B: replace(HOPPER, name="H200 NVL", first_branch=565),
    0x233C: HOPPER,
    0x2340: replace(HOPPER, name="Grace Hopper", modules=(OPEN,), first_branch=535),
    0x2380: HOPPER,
    0x2400: AMPERE,
    0x2680: Kind("Ada", 89, first_branch=525, first_cuda=(11, 8)),
    0x2900: BLACKWELL,
    0x2B80: BLACKWELL_RTX,
    0x2BB5: replace(BLACKWELL_RTX, first_branch=575),
    0x2BB6: BLACKWELL_RTX,
    0x2E00: replace(LATE_BLACKWELL, capability=121),
    0x2F00: BLACKWELL_RTX,
    0x3000: UNKNOWN,
    0x3180: LATE_BLACKWELL,
    0x3200: UNKNOWN,
}


# GH200, GB200 and GB300, whose memory the kernel manages as a NUMA node.
GRACE_IDS = {"2342", "2343", "2345", "2348", "2941", "31c2", "31c3"}


def kind(pci_id: str) -> Kind:
    return KIND_FROM_ID[max(first for first in KIND_FROM_ID if first <= int(pci_id, 16))]


def kinds(pci_ids: Iterable[str]) -> list[Kind]:
    return list(dict.fromkeys(map(kind, pci_ids)))
