"""Gives a host of the cluster the name that the inventory now has for it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from .._base import file_set, hostlist
from .._base.record_types import ClusterRecord, HostRecord
from .._base.records import HOST_FORMAT, RecordStore
from .._slurm import job_updates, missed_changes
from .._slurm.slurmctld import OUR_REASON, Slurmctld
from . import maintenance_log
from .cluster_change import ClusterChange

REASON = "being renamed"


def relabel(store: RecordStore, name: str, host: str, check_mode: bool) -> bool:
    """Lets every role find the host's record, and so its jobs."""
    record = store.read_nodes()[name]
    if record["inventory_name"] != host and not check_mode:
        file_set.write_together({store.node_path(name): HOST_FORMAT.serialize({**record, "inventory_name": host})})
    return record["inventory_name"] != host


def with_listed_nodes(cluster: ClusterRecord, old: str, names: list[str]) -> ClusterRecord:
    """With `names` in the place of `old`, in the partitions that list their nodes."""

    def replaced(key: str, value: Any) -> Any:
        listed = (
            hostlist.expand(",".join(value) if isinstance(value, list) else str(value))
            if key.lower() == "nodes"
            else []
        )
        return hostlist.fold([*(name for name in listed if name != old), *names]) if old in listed else value

    partitions = {
        name: values and {key: replaced(key, value) for key, value in values.items()}
        for name, values in cluster["partitions"].items()
    }
    return {**cluster, "partitions": partitions}


def born_drained(record: HostRecord) -> HostRecord:
    """Its slurmd answers at that address before it has the new name, and Slurm would give it jobs."""
    settings = {
        key: value for key, value in record["wanted"]["node_conf"].items() if key.lower() not in ("state", "reason")
    }
    node_conf = {**settings, "State": "DRAIN", "Reason": OUR_REASON + REASON}
    return {**record, "wanted": {**record["wanted"], "node_conf": node_conf}}


def hand_over(store: RecordStore, slurm: Slurmctld, old: str, new: str) -> None:
    """Moves all that names the old node."""
    state = slurm.nodes()[old]
    if state.is_held_by_others or (state.is_drained_by_us and state.reason != OUR_REASON + REASON):
        slurm.set_drain([new], state.reason)
    job_updates.apply(job_updates.for_new_name(slurm.queue() or [], old, new))
    missed = {who: nodes | {new} if old in nodes else nodes for who, nodes in missed_changes.read(store).items()}
    file_set.write_together(missed_changes.as_file(store, missed))


def rename(store: RecordStore, slurm: Slurmctld, change: Callable[[], ClusterChange], old: str, new: str) -> bool:
    """Returns False while the node has jobs.

    For a moment Slurm has both names, both drained, so that queued jobs can go from one to the other.
    """
    record, cluster = store.read_nodes()[old], store.require_cluster()
    renamed: HostRecord = {**record, "name": new}
    if record["found"]:
        if not slurm.drain_if_idle(old, REASON):
            return False
        change().apply(with_listed_nodes(cluster, old, [old, new]), [born_drained(renamed)], ())
        hand_over(store, slurm, old, new)
        maintenance_log.rename(old, new)
    change().apply(with_listed_nodes(cluster, old, [new]), [renamed], (), [old])
    return True


def rename_all(
    store: RecordStore,
    slurm: Slurmctld,
    change: Callable[[], ClusterChange],
    renames: Mapping[str, Any],
    check_mode: bool,
) -> dict[str, Any]:
    done, pending = {}, []
    for host, names in renames.items():
        old, new = names["name"], names["new_name"]
        if old == new:
            continue
        if check_mode:
            jobs = slurm.jobs()
            is_done = not store.read_nodes()[old]["found"] or (jobs is not None and old not in jobs.nodes)
        else:
            is_done = rename(store, slurm, change, old, new)
        if is_done:
            done[host] = names
        else:
            pending.append(host)
    return {
        "changed": bool(done),
        "summary": [f"{names['name']} renamed to {names['new_name']}" for names in done.values()],
        "identities": {} if check_mode else {host: {"name": names["new_name"]} for host, names in done.items()},
        "pending": pending,
    }
