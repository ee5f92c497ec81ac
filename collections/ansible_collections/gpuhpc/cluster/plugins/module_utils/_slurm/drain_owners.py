"""Decides whether a node takes jobs, from its faults and from who holds it. It lifts no drain of an admin's."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .slurmctld import HEALTH_REASON, OUR_REASON, WAITING_FOR_MAINTENANCE, WAITING_FOR_REMOVAL, NodeState

# Slurm writes these over any reason, an admin's too, when a node registers with less than slurm.conf says.
REJECTION = re.compile(r"Low (socket\*core|CPUs|RealMemory|TmpDisk)|(gres/)?(gpu|shard)\S* (count|type|GRES) ")
# Slurm drains with these when a step cannot start or end, as on a broken GPU. Some replace any other reason too.
STEP_FAILURE = re.compile(r"Kill task failed|Job not running|(Pro|Epi)log error|batch job complete failure")
LASTING_REASONS = (OUR_REASON + WAITING_FOR_MAINTENANCE, OUR_REASON + WAITING_FOR_REMOVAL)
LONGEST_REASON = 300


def is_rejection(state: NodeState) -> bool:
    return state.is_held and bool(REJECTION.match(state.reason))


def is_slurms_own(state: NodeState) -> bool:
    return is_rejection(state) or (state.is_held and bool(STEP_FAILURE.match(state.reason)))


def holder(state: NodeState, remembered: str | None, has_broken_gpu: bool = False) -> str:
    """The reason of whoever else than the health check holds the node. `remembered` is that of the last look."""
    if remembered is not None and (is_rejection(state) or (has_broken_gpu and is_slurms_own(state))):
        return "" if has_broken_gpu and STEP_FAILURE.match(remembered) else remembered
    return (state.reason or "held") if state.is_held_by_others or state.is_drained_by_us else ""


def wanted_reason(
    state: NodeState, faults: Sequence[str], remembered: str | None, change_is_over: bool, has_broken_gpu: bool = False
) -> str | None:
    """What the node should be drained with: nothing to lift its drain, and None to leave it as it is."""
    reason = holder(state, remembered, has_broken_gpu)
    if change_is_over and reason.startswith(OUR_REASON) and reason not in LASTING_REASONS:
        reason = ""
    is_drained = "DRAIN" in state.flags
    if reason:
        return reason if is_drained and is_slurms_own(state) and reason != state.reason else None
    if faults:
        reason = (HEALTH_REASON + "; ".join(faults))[:LONGEST_REASON].strip()
        return None if is_drained and reason == state.reason else reason
    # Slurm refuses to lift a drain until the node has registered with enough hardware.
    return "" if is_drained and "INVALID_REG" not in state.flags else None
