"""Decides whether a node takes jobs, from its faults and from who holds it. It lifts no drain but ours."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .slurmctld import HEALTH_REASON, OUR_REASON, WAITING_FOR_MAINTENANCE, WAITING_FOR_REMOVAL, NodeState

# Slurm writes these over any reason, an admin's too, when a node registers with less than slurm.conf says.
REJECTION = re.compile(r"Low (socket\*core|CPUs|RealMemory|TmpDisk)|(gres/)?(gpu|shard)\S* (count|type|GRES) ")
LASTING_REASONS = (OUR_REASON + WAITING_FOR_MAINTENANCE, OUR_REASON + WAITING_FOR_REMOVAL)
LONGEST_REASON = 300


def is_rejection(state: NodeState) -> bool:
    return state.is_held and bool(REJECTION.match(state.reason))


def holder(state: NodeState, remembered: str | None) -> str:
    """The reason of whoever else than the health check holds the node. `remembered` is that of the last look."""
    if is_rejection(state) and remembered is not None:
        return remembered
    return (state.reason or "held") if state.is_held_by_others or state.is_drained_by_us else ""


def wanted_reason(state: NodeState, faults: Sequence[str], remembered: str | None, change_is_over: bool) -> str | None:
    """What the node should be drained with: nothing to lift its drain, and None to leave it as it is."""
    reason = holder(state, remembered)
    if change_is_over and reason.startswith(OUR_REASON) and reason not in LASTING_REASONS:
        reason = ""
    is_drained = "DRAIN" in state.flags
    if reason:
        return reason if is_drained and is_rejection(state) and reason != state.reason else None
    if faults:
        reason = (HEALTH_REASON + "; ".join(faults))[:LONGEST_REASON].strip()
        return None if is_drained and reason == state.reason else reason
    # Slurm refuses to lift a drain until the node has registered with enough hardware.
    return "" if is_drained and "INVALID_REG" not in state.flags else None
