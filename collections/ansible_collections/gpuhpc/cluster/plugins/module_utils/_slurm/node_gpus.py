"""Which GPUs of each node are taken now, as slurmctld shows that to whoever asks."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from .._base import hostlist
from .._base.runner import run
from .slurmctld import NodeState, node_blocks, parse_nodes

UNTYPED = "gpu"
CLOSED = {"NOT_RESPONDING", "INVALID_REG", "UNKNOWN", "MAINTENANCE", "RESERVED", "REBOOT_ISSUED", "FUTURE"}
ITEM = r"(?:^|,)KIND:(?:([^:(,]+|\(null\)):)?(\d+)(?:\(([^)]*)\))?"
GPU, SHARD = (re.compile(ITEM.replace("KIND", kind)) for kind in ("gpu", "shard"))


class NodeGpus(NamedTuple):
    state: NodeState
    # By type.
    counts: dict[str, int]
    taken: dict[str, int]
    # By Slurm's numbers.
    taken_numbers: set[int]
    free_cpus: int
    free_memory_mb: int

    @property
    def is_open(self) -> bool:
        return not (self.state.is_held or self.state.flags & CLOSED)

    @property
    def free(self) -> dict[str, int]:
        return {name: (count - self.taken.get(name, 0)) * self.is_open for name, count in self.counts.items()}


def type_name(text: str) -> str:
    return UNTYPED if text in ("", "(null)") else text


def parse_one(state: NodeState, fields: dict[str, str]) -> NodeGpus:
    counts: Counter[str] = Counter()
    for name, count, _sockets in GPU.findall(fields.get("Gres", "")):
        counts[type_name(name)] += int(count)
    taken: Counter[str] = Counter()
    numbers: set[int] = set()
    for name, count, indexes in GPU.findall(fields.get("GresUsed", "")):
        taken[type_name(name)] += int(count)
        numbers.update(map(int, hostlist.numbers_in(indexes[4:])) if int(count) and indexes else [])
    # A GPU of which one shard is taken is not free.
    for name, _count, shares in SHARD.findall(fields.get("GresUsed", "")):
        shared = {number for number, share in enumerate(shares.split(",")) if re.match(r"[1-9]", share)} - numbers
        taken[name if name in counts else next(iter(counts), UNTYPED)] += len(shared)
        numbers |= shared
    free_cpus = int(fields.get("CPUEfctv", 0)) - int(fields.get("CPUAlloc", 0))
    free_memory = int(fields["RealMemory"]) - int(fields["AllocMem"]) - int(fields.get("MemSpecLimit", 0))
    return NodeGpus(state, dict(counts), dict(taken), numbers, free_cpus, free_memory)


def parse(listing: str) -> dict[str, NodeGpus]:
    states = parse_nodes(listing)
    return {fields["NodeName"]: parse_one(states[fields["NodeName"]], fields) for _text, fields in node_blocks(listing)}


def read() -> dict[str, NodeGpus]:
    return parse(run(["scontrol", "--details", "show", "nodes"]))
