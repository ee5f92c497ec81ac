"""Waits until nodes have registered, and lifts the drains that a change or an alarm of ours left."""

from __future__ import annotations

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from .._base.errors import ClusterError
from .._slurm import drain_owners
from .._slurm.slurmctld import REPAIR_REASON, NodeState, Slurmctld

UNLISTED = NodeState(frozenset({"UNKNOWN"}))
# By node: its `faults`, and whom it was last `held_for`.
Health = Mapping[str, Mapping[str, Any]]


def is_held_for_maintenance(state: NodeState, is_in_maintenance: bool) -> bool:
    return state.waits_for_maintenance or (is_in_maintenance and state.is_drained_by_us)


def remedy(name: str, state: NodeState, is_in_maintenance: bool) -> str:
    if is_held_for_maintenance(state, is_in_maintenance):
        return "Run playbooks/maintain.yml to continue, or with -e maintain_cancel=true to end that."
    if state.is_drained_by_health:
        return "It resumes by itself once that is repaired."
    if state.reason.startswith(REPAIR_REASON):
        return "When it is in order, playbooks/repair.yml with -e repair_return=true validates and resumes it."
    return f"When that is settled: scontrol update NodeName={name} State=RESUME"


@dataclass(frozen=True)
class Review:
    states: dict[str, NodeState]
    # By node: why it has not registered.
    problems: dict[str, str]
    # By node: the reason that it should be drained with, or nothing to lift its drain.
    updates: dict[str, str]

    def warnings(self, resumed: Collection[str], in_maintenance: Collection[str], is_maintaining: bool) -> list[str]:
        return [
            f"{name} takes no jobs ({state.reason}). {remedy(name, state, name in in_maintenance)}"
            for name, state in self.states.items()
            if state.is_held
            and name not in resumed
            and not (is_maintaining and is_held_for_maintenance(state, name in in_maintenance))
        ]


def review(slurm: Slurmctld, names: list[str], health: Health, in_maintenance: Collection[str]) -> Review:
    def wanted_reason(name: str, state: NodeState) -> str | None:
        report = health.get(name)
        if report is None and state.is_drained_by_health:
            return None
        faults, held_for = (report["faults"], report["held_for"]) if report else ([], None)
        return drain_owners.wanted_reason(state, faults, held_for, name not in in_maintenance)

    listed = slurm.nodes()
    states = {name: listed.get(name, UNLISTED) for name in names}
    problems = {name: problem for name, state in states.items() if (problem := state.registration_problem)}
    reasons = {name: wanted_reason(name, state) for name, state in states.items() if name not in problems}
    return Review(states, problems, {name: reason for name, reason in reasons.items() if reason is not None})


def wait(
    slurm: Slurmctld,
    names: list[str],
    timeout_seconds: int,
    reshaped: Collection[str] = (),
    health: Health | None = None,
    in_maintenance: Collection[str] = (),
    is_maintaining: bool = False,
) -> dict[str, Any]:
    deadline = time.monotonic() + timeout_seconds
    updated: dict[str, str] = {}
    reloaded: set[str] = set()
    while True:
        found = review(slurm, names, health or {}, in_maintenance)
        states, problems, updates = found.states, found.problems, found.updates
        changed = [name for name in states if name not in problems and (updates.get(name) == "" or name in reshaped)]
        # slurmctld ties shards to GPUs only at its start, by the Gres that a node last registered with. Until the
        # next start, it would hand out new shards on GPUs that other jobs have whole.
        if untied := {name for name in changed if states[name].has_shards} - reloaded:
            slurm.reconfigure()
            reloaded |= untied
            continue
        for reason in set(updates.values()):
            alike = [name for name in updates if updates[name] == reason]
            if reason:
                slurm.set_drain(alike, reason)
            else:
                slurm.lift_drain(alike)
        updated |= updates
        # Slurm counts a node as silent from the end of its drain until it answers, so look again afterwards.
        if not (problems or updates) or time.monotonic() > deadline:
            break
        time.sleep(1)

    if problems:
        raise ClusterError(
            "\n".join(f"{name} did not register: {problem}." for name, problem in problems.items())
            + "\nRead /var/log/slurm/slurmd.log there, and check that it and the controller reach each other's ports."
        )
    resumed = sorted(name for name, reason in updated.items() if not reason)
    warnings = found.warnings(resumed, in_maintenance, is_maintaining)
    return {"changed": bool(updated), "resumed": resumed, "warnings": warnings}
