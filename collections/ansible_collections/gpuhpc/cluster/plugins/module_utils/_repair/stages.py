"""How far a node's repair has come, as its reason in Slurm tells. That outlasts a crash, and an admin can end it."""

from __future__ import annotations

from .._health import bandwidth_peers
from .._slurm.drain_owners import LONGEST_REASON
from .._slurm.slurmctld import HEALTH_REASON, REPAIR_REASON, REPAIR_UNDER_WAY, NodeState, Slurmctld

UNDER_WAY, FAILED, RETIRED, TAKEN_OUT = REPAIR_UNDER_WAY, "failed", "retired", "taken out"
BURNING_IN, REJECTED = "burning in", "failed its burn-in"
DRAINED = "drained"


def of(state: NodeState) -> str | None:
    """None for a node in service, and for one that someone else holds."""
    if "DRAIN" not in state.flags:
        return None
    if state.reason.startswith(REPAIR_REASON):
        return state.reason.removeprefix(REPAIR_REASON).partition(":")[0]
    return DRAINED if state.reason.startswith((HEALTH_REASON, bandwidth_peers.REASON)) else None


def cause(state: NodeState) -> str:
    return state.reason.split(": ", 1 if of(state) == DRAINED else 2)[-1]


def reason(stage: str, text: str) -> str:
    # scontrol would strip a double quote from its end.
    return " ".join(f"{REPAIR_REASON}{stage}: {text}".replace('"', "'").split())[:LONGEST_REASON].strip()


def enter(slurm: Slurmctld, name: str, stage: str, text: str) -> None:
    slurm.set_drain([name], reason(stage, text))


def move_on(slurm: Slurmctld, name: str, seen: NodeState, stage: str, text: str) -> None:
    """Unless someone has drained or resumed the node since it was seen."""
    state = slurm.nodes(name)[name]
    if state.is_held == seen.is_held and (not state.is_held or state.reason == seen.reason):
        enter(slurm, name, stage, text)
