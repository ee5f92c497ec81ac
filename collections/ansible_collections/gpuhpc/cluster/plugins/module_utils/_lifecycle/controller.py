"""Stops and starts the controller's daemons around a change. Jobs run on, and report their end afterwards."""

from __future__ import annotations

import tempfile
from collections.abc import Collection

from .._accounting import accounting_settings
from .._accounting.sacctmgr import Sacctmgr
from .._base import hostlist
from .._base.errors import ClusterError
from .._base.records import RecordStore
from .._base.runner import attempt, run
from .._failover import pair
from .._slurm.slurmctld import OUR_REASON, Slurmctld
from .._slurm_conf import installed_conf
from .maintenance import describe_blockers


def node_names(hosts: Collection[str] | None) -> list[str]:
    records = RecordStore().read_nodes().items()
    return [name for name, each in records if each["found"] and (hosts is None or each["inventory_name"] in hosts)]


def has_database() -> bool:
    return accounting_settings.PATH.exists() and attempt(["systemctl", "is-enabled", "slurmdbd"]).ok


def drain_free(slurm: Slurmctld, names: Collection[str], reason: str) -> None:
    """Drains the nodes that have no drain yet, because any other must outlast this one."""
    states = slurm.nodes()
    free = [name for name in names if not states[name].is_held or states[name].is_drained_for_second_launch]
    slurm.drain(free, reason)


def reopen(slurm: Slurmctld, names: Collection[str], reason: str) -> None:
    states = slurm.nodes()
    slurm.undrain(name for name in names if states[name].reason == OUR_REASON + reason)


def stop(slurm: Slurmctld, names: Collection[str], reason: str) -> None:
    if slurm.queue() is not None:
        drain_free(slurm, names, reason)
    pair.hold_backup()
    for unit in ["slurmctld", *(["slurmdbd"] if has_database() else [])]:
        run(["systemctl", "stop", unit], timeout=600)


def start(slurm: Slurmctld, names: Collection[str], reason: str) -> None:
    run(["systemctl", "daemon-reload"])
    if has_database():
        settings = accounting_settings.read()
        run(["systemctl", "start", "slurmdbd"], timeout=600)
        with tempfile.TemporaryDirectory() as folder:
            Sacctmgr(folder, settings["cluster"], settings["port"]).clusters()
    if not slurm.is_running():
        slurm.load(installed_conf.settings(), restart=True)
    drain_free(slurm, names, reason)


def close(slurm: Slurmctld, names: Collection[str], reason: str) -> None:
    """Drains the nodes, or refuses if one has a job."""
    drain_free(slurm, names, reason)
    if jobs := [job for job in slurm.queue() or [] if not job.has_ended and set(names) & set(job.nodes)]:
        reopen(slurm, names, reason)
        busy = set(names) & {name for job in jobs for name in job.nodes}
        raise ClusterError(f"{hostlist.fold(busy)} has {describe_blockers(jobs)}. Nothing was changed; wait for them.")


def running_jobs(slurm: Slurmctld) -> list[str] | None:
    queue = slurm.queue()
    return None if queue is None else [job.id for job in queue if job.nodes and not job.has_ended]


def close_if_quiet(slurm: Slurmctld, names: Collection[str], reason: str) -> list[str] | None:
    """Drains the nodes if the whole cluster is idle. Returns the running jobs, or None if slurmctld cannot say."""
    if (jobs := running_jobs(slurm)) != []:
        return jobs
    drain_free(slurm, names, reason)
    # The scheduler may have started one meanwhile.
    if jobs := running_jobs(slurm):
        reopen(slurm, names, reason)
    return jobs
