"""Slurm's jobs one by one: where they run, until when, and which GPUs they ask for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from .._base import hostlist
from .._base.runner import attempt, run
from .._slurm_conf.node_lines import Node

FIELDS = (
    *("JobID", "UserName", "State", "Partition", "NodeList", "ReqNodes", "ExcNodes", "NumNodes", "TimeLimit"),
    *("EndTime", "tres-per-job", "tres-per-node", "tres-per-socket", "tres-per-task"),
)
JOBS_PER_UPDATE = 200
# With no size, squeue cuts nothing off.
COMMAND = ("squeue", "--all", "--states=all", "--noheader", "--Format=" + ",".join(f"{field}:|" for field in FIELDS))
ENDED = (
    *("BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED"),
    *("REVOKED", "TIMEOUT"),
)
# A state that a later Slurm adds counts as waiting too, unless the job has nodes.
WAITING = ("PENDING", "REQUEUED", "REQUEUE_HOLD", "REQUEUE_FED", "SPECIAL_EXIT", "EXPEDITING", "RESV_DEL_HOLD")
REQUEST = re.compile(r"gres[/:](gpu|shard)(?::(?!\d+$)([^:=]+))?(?:[:=](\d+))?")


@dataclass(frozen=True)
class Request:
    resource: str
    gpu_type: str
    count: int
    is_per_node: bool

    def offered_by(self, node: Node) -> int:
        if self.gpu_type:
            gpus = node.gpus.get(self.gpu_type, 0)
        else:
            gpus = sum(node.plain_gpus.values()) if self.resource == "gpu" else node.gpu_count
        return gpus * (node.shards_per_gpu if self.resource == "shard" else 1)

    def fits(self, nodes: Sequence[Node], node_count: int) -> bool:
        offers = [self.offered_by(node) for node in nodes]
        if self.is_per_node:
            return sum(offer >= self.count for offer in offers) >= node_count
        return sum(offers) >= self.count

    def __str__(self) -> str:
        return ":".join(filter(None, (self.resource, self.gpu_type, str(self.count))))


@dataclass(frozen=True)
class Job:
    id: str
    user: str
    is_pending: bool
    partitions: tuple[str, ...]
    nodes: tuple[str, ...] = ()
    required_nodes: tuple[str, ...] = ()
    excluded_nodes: str = ""
    node_count: int = 1
    # None without a time limit.
    latest_end: str | None = None
    requests: tuple[Request, ...] = ()
    has_ended: bool = False

    @property
    def matters(self) -> bool:
        """Whether a change must heed this job.

        slurmctld crashes at its next start if it remembers a job whose shards the node no longer has.
        """
        return not self.has_ended or any(request.resource == "shard" for request in self.requests)

    @property
    def lacks_gpu_type(self) -> bool:
        return any(request.resource == "gpu" and not request.gpu_type for request in self.requests)

    def fits(self, nodes: Sequence[Node]) -> bool:
        if len(self.required_nodes) >= self.node_count:
            nodes = [node for node in nodes if node.name in self.required_nodes]
        return len(nodes) >= self.node_count and all(request.fits(nodes, self.node_count) for request in self.requests)


def requests(text: str, is_per_node: bool) -> list[Request]:
    matches = filter(None, map(REQUEST.fullmatch, text.split(",")))
    return [Request(match[1], match[2] or "", int(match[3] or 1), is_per_node) for match in matches]


def parse_line(line: str) -> Job:
    job, user, state, partitions, nodes, required, excluded, size, limit, end, per_job, *per_node = line.split("|")
    return Job(
        id=job,
        user=user,
        is_pending=state in WAITING or (state not in ENDED and not nodes),
        partitions=tuple(partitions.split(",")),
        nodes=tuple(hostlist.expand(nodes)),
        required_nodes=tuple(hostlist.expand(required)),
        excluded_nodes=excluded,
        node_count=int(re.findall(r"\d+", size)[0]),
        latest_end=None if limit == "UNLIMITED" else end,
        requests=(*requests(per_job, False), *requests(",".join(per_node), True)),
        has_ended=state in ENDED,
    )


def read() -> list[Job]:
    return [job for job in map(parse_line, run(COMMAND).splitlines()) if job.matters]


def resubmit_untyped(partitions: Collection[str]) -> list[str]:
    """Passes queued jobs through job_submit.lua again, by an update that changes nothing. Returns those it refuses."""
    alike = defaultdict(list)
    for job in read():
        if job.is_pending and job.lacks_gpu_type and set(job.partitions).intersection(partitions):
            alike[job.excluded_nodes, job.required_nodes].append(job.id)
    refused = []
    for (excluded, required), ids in alike.items():
        settings = [f"ExcNodeList={excluded}", *([f"ReqNodeList={hostlist.fold(required)}"] if required else [])]
        for start in range(0, len(ids), JOBS_PER_UPDATE):
            batch = ids[start : start + JOBS_PER_UPDATE]
            if not attempt(["scontrol", "update", f"JobId={','.join(batch)}", *settings]).ok:
                refused += batch
    return refused
