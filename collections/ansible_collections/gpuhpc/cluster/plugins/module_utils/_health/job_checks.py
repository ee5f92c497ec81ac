"""The quick check before and after a job, which Slurm's prolog and epilog run."""

from __future__ import annotations

import os

from .._base.errors import ClusterError
from .._slurm.jobs import node_names
from .._slurm.slurmctld import Slurmctld
from . import health, health_settings, job_gpus, job_rescue, known_gpus
from .faults import MINOR, Fault


def examine(name: str, settings: health_settings.Settings) -> list[Fault]:
    try:
        expected = health.expected_of(name)
    except ClusterError:
        # A node that is being adopted runs jobs before it has a record.
        expected = {"gpus": 0}
    return health.examine_quickly(expected, settings)


def before_job(has_shards: bool) -> None:
    job, name, settings = os.environ["SLURM_JOB_ID"], os.environ["SLURMD_NODENAME"], health_settings.read()
    run_number = int(os.environ.get("SLURM_JOB_RESTART_COUNT", "0")) + 1
    if not (numbers := job_gpus.numbers(job, name, os.environ.get("SLURM_JOB_GPUS", ""), has_shards)):
        return
    if faults := examine(name, settings):
        health.settle(Slurmctld(), name, faults, are_all=False)
    own = job_gpus.uuids(numbers, known_gpus.read())
    if obstacles := [fault for fault in faults if fault.severity != MINOR and fault.gpu in ("", *own)]:
        job_rescue.put_back(job, name, obstacles[0])
        health.refuse(obstacles)
    job_gpus.note(job, run_number, own)


def after_job() -> None:
    from . import root_disk

    job, name, settings = os.environ["SLURM_JOB_ID"], os.environ["SLURMD_NODENAME"], health_settings.read()
    # Slurm tells no start of a job that it aborts.
    if (started := os.environ.get("SLURM_JOB_START_TIME")) and "root_disk" not in settings.skipped_checks:
        root_disk.clean_after_job(int(os.environ["SLURM_JOB_UID"]), int(os.environ["SLURM_JOB_GID"]), int(started))
    faults = examine(name, settings) if job_gpus.has_any(job) else []
    try:
        if faults and settings.requeue:
            job_rescue.rescue_ended(job, node_names(os.environ.get("SLURM_JOB_NODELIST", "")), name, faults)
    finally:
        job_gpus.forget(job)
        if faults := health.counted([*faults, *root_disk.faults()], settings):
            health.settle(Slurmctld(), name, faults, are_all=False)
