"""Requeues the batch jobs whose GPU has failed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from .._base.errors import ClusterError
from .._base.runner import attempt
from .._slurm import job_runs, reservations
from .._slurm.job_runs import LEFT, REQUEUED, STARTED, STOPPED, JobRun
from . import job_gpus, known_gpus
from .faults import FATAL, Fault

MOST_REQUEUES = 3
# Neither a cancelled job nor one that ran out of time or memory has these.
REASONS_OF_FAILURE = ("NonZeroExitCode", "RaisedSignal")
# It keeps the job's other nodes from other work until the job can start again. The controller deletes it.
RESERVATION = "gpuhpc-requeue-"
RESERVATION_MINUTES = 5


def cause(fault: Fault, name: str) -> str:
    indexes = {gpu["uuid"]: index for index, gpu in enumerate(known_gpus.read())}
    which = f"GPU {indexes[fault.gpu]} of {name} ({fault.gpu})" if fault.gpu in indexes else f"the GPUs of {name}"
    return f"{which} failed: {fault.text}"


def requeue(job: JobRun, name: str) -> None:
    # Another of its nodes may be doing the same.
    if others := [node for node in job.nodes if node != name]:
        with suppress(ClusterError):
            reservations.create(f"{RESERVATION}{job.id}-{job.number}", others, RESERVATION_MINUTES, "OVERLAP")
    # A running job may succeed in this very moment.
    attempt(["scontrol", "requeue", *(["Incomplete"] if job.state in STARTED else []), job.label])


def rescue(job: JobRun, name: str, faults: Sequence[Fault]) -> None:
    own = job_gpus.of(job.id, job.number)
    if not (fault := next((each for each in faults if each.severity == FATAL and each.gpu in own), None)):
        return
    noted, count = job.fates.get(job.number), list(job.fates.values()).count(REQUEUED) + 1
    fate = noted or (REQUEUED if job.may_requeue and count <= MOST_REQUEUES else LEFT)
    link = f" ({count} of {MOST_REQUEUES} times), because" if fate == REQUEUED else ", although"
    # A running job gets its note first, so that no crash leaves a requeue uncounted. An ended one takes no note.
    if job.state in STARTED and not noted:
        job.note(fate, f"{link} {cause(fault, name)}")
    if fate != LEFT:
        requeue(job, name)
        if job.state not in STARTED and not noted:
            job.note(fate, f"{link} {cause(fault, name)}")


def rescue_running(name: str, faults: Sequence[Fault]) -> None:
    if any(fault.severity == FATAL for fault in faults):
        for job in job_runs.on_node(name):
            if job.state in STARTED:
                rescue(job, name, faults)


def rescue_ended(job_id: str, nodes: tuple[str, ...], name: str, faults: Sequence[Fault]) -> None:
    for job in job_runs.on_node(name):
        if job.id == job_id and job.reason.startswith(REASONS_OF_FAILURE):
            # squeue lists only those of an ended job's nodes whose epilog still runs.
            rescue(job._replace(nodes=nodes), name, faults)


def put_back(job_id: str, name: str, fault: Fault) -> None:
    """Slurm would requeue a job whose prolog fails too, but hold it."""
    for job in job_runs.on_node(name):
        if job.id == job_id and job.may_requeue and job.state != "COMPLETING":
            job.note(STOPPED, f", because {cause(fault, name)}")
            requeue(job, name)
