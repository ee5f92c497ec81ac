"""Keeps slurmctld stopped exactly as long as a node with jobs may have another key."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress

from .._base import file_set, hostlist
from .._base.errors import ClusterError
from .._base.records import RecordStore
from .._rehearsal import saved_queue
from .._slurm import munge_keys
from .._slurm.slurmctld import Slurmctld
from .._slurm_conf import installed_conf
from . import controller

STOPPED = (
    "slurmctld is stopped. Run this again when they answer, which starts it; or start it without them by "
    "`systemctl start slurmdbd slurmctld` on the controller."
)


def refuse_to_cut_off(slurm: Slurmctld, hosts: Collection[str]) -> None:
    records, cluster = RecordStore().read_nodes(), RecordStore().read_cluster()
    absent = {name: record for name, record in records.items() if record["inventory_name"] not in hosts}
    hub = [name for name, record in absent.items() if cluster and record["address"] == cluster["controller"]["address"]]
    in_use = {name for name, record in absent.items() if record["found"]}
    if in_use:
        # Without an answer, any of them may have jobs.
        with suppress(ClusterError):
            queue = saved_queue.read(installed_conf.FOLDER) if (live := slurm.queue()) is None else live
            in_use &= {name for job in queue if not job.has_ended for name in job.nodes}
    if cut_off := {*hub, *in_use}:
        advice = "Run it when those have no jobs, or answer again." if slurm.is_running() else STOPPED
        raise ClusterError(f"A new key would cut off {hostlist.fold(cut_off)}, which this run cannot reach. {advice}")


def stop(slurm: Slurmctld, hosts: Collection[str]) -> None:
    refuse_to_cut_off(slurm, hosts)
    file_set.write_together({munge_keys.ROTATION: ""})
    controller.stop(slurm, [], "")


def start(slurm: Slurmctld, hosts: Collection[str]) -> None:
    refuse_to_cut_off(slurm, hosts)
    controller.start(slurm, [], "")
    munge_keys.ROTATION.unlink(missing_ok=True)
