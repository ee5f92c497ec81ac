"""Preflight checks of the inventory's groups."""

from __future__ import annotations

import difflib
from collections.abc import Mapping

from .._inventory.site import CLUSTER_GROUPS


def empty_group(group: str, groups: Mapping[str, list[str]], fix: str) -> str:
    others = [name for name in groups if name not in CLUSTER_GROUPS]
    similar = difflib.get_close_matches(group, others, n=1, cutoff=0.8)
    return f"The group {group} has no host. " + (f"Rename the group {similar[0]} to that." if similar else fix)


def blockers(groups: Mapping[str, list[str]], job_slices: int | str) -> list[str]:
    if not groups["all"]:
        return ["The inventory has no hosts. Pass one with -i; inventories/demo/hosts shows its three groups."]
    if int(job_slices) > 1:
        return ["Job slicing hides the controller from the other slices. Set the job template's slicing to 1."]
    found = []
    controllers = groups.get("slurm_controller", [])
    if not controllers:
        found.append(empty_group("slurm_controller", groups, "List the one host that runs slurmctld there."))
    if len(controllers) > 1:
        names = ", ".join(controllers)
        found.append(f"{names}: all are in slurm_controller. Keep one; a second goes in slurm_backup_controller.")
    if len(backups := groups.get("slurm_backup_controller", [])) > 1:
        found.append(f"{', '.join(backups)}: all are in slurm_backup_controller. Keep one.")
    if both := set(backups).intersection(controllers):
        found.append(f"{min(both)} is in slurm_controller and in slurm_backup_controller. The backup is another host.")
    if not groups.get("slurm_compute"):
        found.append(empty_group("slurm_compute", groups, "List the hosts that run jobs there."))
    return found


def warnings(groups: Mapping[str, list[str]]) -> list[str]:
    """Warns of misspelt groups.

    A group whose hosts are all in the right one is the site's own, such as slurm_compute2.
    """
    return [
        f"The group {name} is none of gpuhpc.cluster's, and is ignored. Did you mean {meant}?"
        for name in groups
        if name not in CLUSTER_GROUPS
        for meant in difflib.get_close_matches(name.lower(), CLUSTER_GROUPS, n=1, cutoff=0.85)
        if not set(groups[name]) <= set(groups.get(meant, []))
    ]
