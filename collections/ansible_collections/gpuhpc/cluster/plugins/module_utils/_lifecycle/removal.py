"""Takes hosts out of the cluster, once no job needs them."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence

from .._base import hostlist
from .._base.errors import ClusterError
from .._base.record_types import ClusterRecord, HostRecord
from .._slurm import job_losses
from .._slurm.jobs import Job, can_run
from .._slurm.slurmctld import WAITING_FOR_REMOVAL, Slurmctld
from .._slurm_conf import node_lines, partition_lines
from . import maintenance
from .cluster_change import Consent

TYPED_HOSTS = r"(?:[\w.-]+(?:\[\d{1,4}(?:-\d{1,4})?(?:,\d{1,4}(?:-\d{1,4})?)*\][\w.-]*)?,+)+"
LONGEST_TEXT = 4096


def resolve(typed: Sequence[str], records: Mapping[str, HostRecord], others: Collection[str]) -> set[str]:
    """Node names, from those or from inventory names. `others` have no record, and are known all the same."""
    names = {**{name: name for name in (*others, *records)}, **{r["inventory_name"]: n for n, r in records.items()}}
    text = ",".join(typed)
    if not re.fullmatch(TYPED_HOSTS, text + ",") or len(text) > LONGEST_TEXT:
        raise ClusterError(f"remove_nodes is {text!r:.80}. Give names or ranges, as in gpu01,gpu[03-04].")
    wanted = hostlist.expand(text)
    if unknown := [name for name in wanted if name not in names]:
        raise ClusterError(f"The cluster has no host {unknown[0]!r:.80}. It has {hostlist.fold(records)}.")
    return {names[name] for name in wanted}


def refuse_to_lose(
    queue: Sequence[Job],
    cluster: ClusterRecord,
    records: Mapping[str, HostRecord],
    names: Collection[str],
    consent: Consent,
) -> None:
    def described(jobs: Sequence[Job]) -> str:
        return maintenance.listed([f"{job.id} of {job.user}" for job in jobs])

    waiting = [job for job in queue if job.is_pending and not job_losses.is_accepted(job, consent.lost_jobs)]
    if bound := [job for job in waiting if any(name in names for name in job.required_nodes)]:
        raise ClusterError(
            f"These queued jobs name a node that would go, so Slurm would cancel them: {described(bound)}. Let them "
            "run first, or free each with `scontrol update JobId=ID ReqNodeList=`, or accept their loss with "
            f"-e {job_losses.VARIABLE}={job_losses.fold_ids(bound)}"
        )
    before = list(node_lines.compute_nodes(records).values())
    after = [node for node in before if node.name not in names]
    partitions = partition_lines.parse(cluster["partitions"])
    lost = can_run(waiting, partitions, before) - can_run(waiting, partitions, after)
    if lost and not consent.may_strand:
        raise ClusterError(
            f"No other node suits these queued jobs: {described([job for job in waiting if job.id in lost])}. Let them "
            "run first, or consent with -e remove_strand_jobs=true; they then stay queued."
        )


def drain_and_wait(slurm: Slurmctld, nodes: Collection[str], seconds: int) -> None:
    slurm.drain(nodes, WAITING_FOR_REMOVAL)
    if blockers := maintenance.blockers_after(nodes, seconds):
        folded = hostlist.fold(nodes)
        raise ClusterError(
            f"{folded} takes no new jobs, and waits for {maintenance.describe_blockers(blockers)}. Run this again to "
            f"continue, or keep it with `scontrol update NodeName={folded} State=RESUME`.",
            is_waiting=True,
        )


def read_queue(slurm: Slurmctld) -> list[Job]:
    if (queue := slurm.queue()) is None:
        raise ClusterError("slurmctld does not answer, so it cannot tell which jobs need the node. Start it first.")
    return queue
