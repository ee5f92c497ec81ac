"""The module slurm_status: read each node's state in Slurm."""

from __future__ import annotations

from typing import Any

from .._base.records import RecordStore
from .._slurm.slurmctld import NodeState, Slurmctld
from . import history, maintenance_log
from .readiness import UNLISTED

OPTIONS: dict[str, Any] = {"last_runs": {"type": "int", "default": 0}}


def word_for(state: NodeState, has_jobs: bool) -> str:
    if "DRAIN" in state.flags:
        return "draining" if has_jobs else "drained"
    if state.is_held or state.registration_problem:
        return "down"
    return "busy" if has_jobs else "idle"


def apply(module: Any) -> dict[str, Any]:
    slurm = Slurmctld()
    jobs, begun = slurm.jobs(), maintenance_log.read()["begun"]
    states = slurm.nodes() if jobs else {}
    hosts = {}
    for name, record in RecordStore().read_nodes().items():
        if record["found"]:
            state, has_jobs = states.get(name, UNLISTED), jobs is None or name in jobs.nodes
            reason = state.reason if state.is_held else "its maintenance is unfinished" if name in begun else ""
            hosts[record["inventory_name"]] = {
                "state": word_for(state, has_jobs) if jobs else "unknown",
                "reason": reason if jobs else "slurmctld does not answer",
                "has_jobs": has_jobs,
            }
    count = module.params["last_runs"]
    return {"changed": False, "hosts": hosts, "history": history.read()[-count:] if count > 0 else []}
