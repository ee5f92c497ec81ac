"""Tells which changes of the configuration would lose jobs, and refuses them."""

from __future__ import annotations

import re
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from .._base import hostlist
from .._base.errors import ClusterError
from .._base.record_types import HostRecord
from .._slurm_conf import conf_text, gres_lines, hardware, node_lines
from .._slurm_conf.conf_text import Settings
from .slurmctld import Jobs

FIXED_WHILE_JOBS_EXIST = (
    *("StateSaveLocation", "SelectType", "SwitchType"),
    *("ProctrackType", "SlurmdSpoolDir", "AuthType", "CredType"),
)
# A host that keeps the old value of one of these is cut off.
SHARED_BY_ALL_HOSTS = (
    *("SlurmctldPort", "SlurmdPort", "SrunPortRange", "SlurmUser", "SlurmdUser"),
    *("AuthType", "AuthInfo", "CredType", "HashPlugin", "TLSType"),
)
SPARE_STATE_BYTES = 8 << 20


def differing(old: Settings, new: Settings, keys: Collection[str]) -> list[str]:
    return [key for key in keys if conf_text.value_of(old, key) != conf_text.value_of(new, key)]


def partition_names(settings: Settings) -> set[str]:
    return {line.split()[0] for line in settings.get("partitionname", ("", []))[1]}


def refuse_harm(old: Settings, new: Settings, jobs: Jobs | None, harmless: Collection[str] = ()) -> None:
    """Refuses settings that would lose jobs or state.

    `jobs` is None when slurmctld cannot say, and then anything may be in use.
    """
    wait = "Wait for the jobs to end, or cancel them." if jobs else "slurmctld does not answer; start it first."
    if differing(old, new, ["ClusterName"]):
        name = conf_text.value_of(old, "ClusterName")
        raise ClusterError(f"Slurm's saved state belongs to the cluster '{name}'. Keep that name.")
    fixed = [key for key in FIXED_WHILE_JOBS_EXIST if key not in harmless]
    if (jobs is None or jobs.partitions) and (keys := differing(old, new, fixed)):
        raise ClusterError(f"Changing {', '.join(keys)} would lose jobs. {wait}")
    # While slurmctld answers, each job is judged by itself.
    if jobs is None and (removed := partition_names(old) - partition_names(new)):
        raise ClusterError(f"Removing the partition {', '.join(sorted(removed))} would lose its jobs. {wait}")


def refuse_to_cut_off(keys: Collection[str], absent: Collection[str]) -> None:
    if keys and absent:
        raise ClusterError(
            f"A new {', '.join(keys)} would cut off {hostlist.fold(absent)}, which this run leaves out or cannot "
            "reach. Nothing changed. Run it without --limit, when those have no jobs or answer again."
        )


def shape(record: HostRecord) -> list[Any]:
    # Slices that move between GPUs leave the node's line as it is.
    found = record["found"]
    return [node_lines.from_record(record).shape, hardware.slices(found), gres_lines.is_unbound(found)] if found else []


def reshaped_nodes(old: Mapping[str, HostRecord], new: Mapping[str, HostRecord]) -> set[str]:
    """Nodes that leave, or change in a way that aborts their jobs."""
    changed = [name for name, record in old.items() if record["found"] and record != new.get(name)]
    return {name for name in changed if name not in new or shape(old[name]) != shape(new[name])}


def configured_shapes(settings: Settings) -> dict[str, list[str | None]]:
    shapes = {}
    for line in settings.get("nodename", ("", []))[1]:
        values = dict(re.findall(r" (\w+)=(\S+)", line.lower()))
        shape = [values.get(key.lower()) for key in node_lines.SHAPE_KEYS]
        shapes.update(dict.fromkeys(hostlist.expand(line.split()[0]), shape))
    return shapes


def refuse_to_drop(unrecorded: Collection[str]) -> None:
    if unrecorded:
        raise ClusterError(
            f"slurm.conf has {hostlist.fold(unrecorded)}, whose record is gone. Include that in the run, or take it "
            "out with playbooks/remove.yml."
        )


def refuse_full_disk(state_folder: Path) -> None:
    """Refuses a change without room in the state folder, through which slurmctld hands on its jobs."""
    queue = state_folder / "job_state"
    needed = SPARE_STATE_BYTES + (2 * queue.stat().st_size if queue.exists() else 0)
    if shutil.disk_usage(state_folder).free < needed:
        raise ClusterError(
            f"The disk of {state_folder} is full, so slurmctld would lose jobs when it reloads. Nothing changed; "
            f"free {needed >> 20} MB there."
        )
