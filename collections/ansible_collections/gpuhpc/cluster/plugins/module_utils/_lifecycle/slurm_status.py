"""The module slurm_status: read each node's state in Slurm."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from .._base.records import RecordStore
from .._slurm import missed_changes
from .._slurm.slurmctld import NodeState, Slurmctld
from .._users import user_record
from . import history, maintenance_log
from .readiness import UNLISTED

OPTIONS: dict[str, Any] = {"last_runs": {"type": "int", "default": 0}}


def word_for(state: NodeState, has_jobs: bool) -> str:
    if "DRAIN" in state.flags:
        return "draining" if has_jobs else "drained"
    if state.is_held or state.registration_problem:
        return "down"
    return "busy" if has_jobs else "idle"


def missed_by_node() -> dict[str, list[str]]:
    """For each node that has missed a change, whose jobs are kept off it."""
    result = defaultdict(list)
    if missed := missed_changes.read(RecordStore()):
        users = {str(ids["uid"]): name for name, ids in user_record.read()["users"].items()}
        for who, nodes in missed.items():
            for name in nodes:
                result[name].append(who if who == missed_changes.EVERYONE else f"user {users.get(who, who)}")
    return result


def apply(module: Any) -> dict[str, Any]:
    slurm = Slurmctld()
    jobs, begun = slurm.jobs(), maintenance_log.read()["begun"]
    states = slurm.nodes() if jobs else {}
    hosts, missed = {}, missed_by_node()
    for name, record in RecordStore().read_nodes().items():
        if record["found"]:
            state, has_jobs = states.get(name, UNLISTED), jobs is None or name in jobs.nodes
            reason = state.reason if state.is_held else "its maintenance is unfinished" if name in begun else ""
            hosts[record["inventory_name"]] = {
                "state": word_for(state, has_jobs) if jobs else "unknown",
                "reason": reason if jobs else "slurmctld does not answer",
                "has_jobs": has_jobs,
                **({"missed": missed[name]} if name in missed else {}),
            }
    count = module.params["last_runs"]
    past = history.read()[-count:] if count > 0 else []
    return {"changed": False, "hosts": hosts, "history": past, "is_stopped": bool(hosts) and not slurm.is_running()}
