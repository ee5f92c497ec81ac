"""Decides which nodes may repair themselves now."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from .._slurm.slurmctld import NodeState
from .incidents import FOUND, Incident

# A fault that comes to all nodes at once reaches the controller within one of their looks.
GATHERING_SECONDS = 30
BUSY = {"ALLOCATED", "MIXED", "COMPLETING"}


def waiting(states: Mapping[str, NodeState], incidents: Mapping[str, Incident]) -> list[str]:
    """The longest waiting first."""
    names = [name for name, each in incidents.items() if each.stage == FOUND and each.cure]
    return sorted((name for name in names if states[name].is_drained_by_health), key=lambda name: incidents[name].began)


def gpu_node_count(states: Mapping[str, NodeState]) -> int:
    return sum(state.has_gpus for state in states.values())


def is_widespread(faulty: Collection[str], states: Mapping[str, NodeState]) -> bool:
    return len(faulty) > max(gpu_node_count(states) / 2, 1)


def room(under_way: Collection[str], states: Mapping[str, NodeState], percent: int) -> int:
    return max(gpu_node_count(states) * percent // 100, 1) - len(under_way)
