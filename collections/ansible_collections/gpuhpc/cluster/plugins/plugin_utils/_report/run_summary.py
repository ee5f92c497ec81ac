"""What a run did to each host or would do, from the results that the roles registered."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

Variables = Mapping[str, Any]


def has_run(variables: Variables, name: str) -> bool:
    return name in variables and not variables[name].get("skipped")


def has_changed(variables: Variables, *names: str) -> bool:
    return any(variables.get(name, {}).get("changed") for name in names)


def action(variables: Variables, is_controller: bool) -> str:
    """The most disruptive of nothing, reconfigure, restart, drain and reboot."""
    cluster = variables.get("_slurm_cluster", {})
    name = variables.get("_slurm_node", {}).get("record", {}).get("name")
    if any(has_run(variables, each) for each in ("_common_rebooted", "_nvidia_driver_preview")):
        return "reboot"
    if has_run(variables, "_nvidia_driver_pending"):
        return "reboot, pending"
    if name in cluster.get("pending", []) or variables["inventory_hostname"] in variables.get(
        "_mig_reservation", {}
    ).get("obstacles", {}):
        return "drain, pending"
    if name in cluster.get("reshaped", []) or variables.get("_mig_plan", {}).get("changes"):
        return "drain"
    controllers = cluster.get("controller_action", "nothing")
    if "_slurm_build_restarts" in variables or has_changed(variables, "_slurm_unit", "_slurm_daemon_run"):
        return "restart"
    if is_controller and has_changed(variables, "_slurm_controller_run"):
        return "restart"
    return str(controllers if is_controller or controllers == "nothing" else "reconfigure")


def summarize(
    hosts: Iterable[str], hostvars: Mapping[str, Variables], controller: str, states: Mapping[str, Any]
) -> dict[str, dict[str, Any]]:
    """Has every node that Slurm holds, also one that the run left out."""
    rows = {host: {**state, "action": "", "notes": []} for host, state in states.items() if state["reason"]}
    for host in hosts:
        variables = hostvars[host]
        reboot = variables["ansible_facts"].get("gpuhpc", {}).get("reboot_reasons", [])
        state = states.get(host, {"state": "", "reason": ""})
        faults = [
            fault for fault in variables.get("_slurm_health", {}).get("faults", []) if fault not in state["reason"]
        ]
        notes = [*faults, *(f"needs a reboot: {reason}" for reason in reboot)]
        if build := variables.get("_build_store_waiting"):
            notes.append(f"a new build of {build.partition('-')[0]} waits until no job runs")
        rows[host] = {**state, "action": action(variables, host == controller), "notes": notes}
    return {
        host: {
            "state": row["state"],
            "action": row["action"],
            "notes": list(filter(None, [row["reason"], *row["notes"]])),
        }
        for host, row in rows.items()
    }


def hosts_by_action(rows: Mapping[str, Mapping[str, Any]]) -> dict[str, list[str]]:
    actions = dict.fromkeys(row["action"] for row in rows.values() if row["action"])
    return {each: [host for host, row in rows.items() if row["action"] == each] for each in actions}
