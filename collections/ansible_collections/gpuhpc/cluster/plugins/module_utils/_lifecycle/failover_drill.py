"""The module failover_drill: let the backup controller take over, and the primary take back, under a test job."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from .._base.errors import ClusterError
from .._base.records import RecordStore
from .._base.runner import attempt, run
from .._failover import failover_state, guard, pair
from .._slurm.slurmctld import Slurmctld
from .._slurm_conf import controllers, installed_conf

OPTIONS: dict[str, Any] = {}
START_SECONDS = 90
JOB_MINUTES = 20


def seconds_until(condition: Callable[[], object], most: float, failure: str) -> int:
    began = time.monotonic()
    while not condition():
        if time.monotonic() - began > most:
            raise ClusterError(f"Within {most:g} s, {failure}")
        time.sleep(0.5)
    return round(time.monotonic() - began)


def state_of(job: str) -> str:
    return attempt(["squeue", "--noheader", f"--jobs={job}", "--Format=State:"]).stdout.strip()


def start_job(jobs: ExitStack, failure: str) -> str:
    partitions = {name for state in Slurmctld().nodes().values() for name in state.partitions}
    command = ["sbatch", "--parsable", "--job-name=gpuhpc-failover", "--chdir=/", "--output=/dev/null", "--mem=64M"]
    command += [f"--partition={','.join(sorted(partitions))}", f"--time={JOB_MINUTES}", "--time-min=1", "--no-requeue"]
    job = run([*command, f"--wrap=sleep {JOB_MINUTES * 60}"]).strip().partition(";")[0]
    jobs.callback(attempt, ["scancel", job])
    seconds_until(lambda: state_of(job).startswith("RUNNING"), START_SECONDS, failure)
    return job


def prove_running(job: str, after: str) -> None:
    if not state_of(job).startswith("RUNNING"):
        raise ClusterError(f"The test job {job} no longer runs after {after}. Read slurmctld.log on both controllers.")


def apply(_module: Any) -> dict[str, Any]:
    member, settings = pair.read(), installed_conf.settings()
    if not member or not controllers.has_backup(settings):
        raise ClusterError("The cluster has one controller. Put a host into slurm_backup_controller, and run site.yml.")
    if failover_state.duty(member) != failover_state.ACTIVE or not guard.reaches_backup():
        raise ClusterError("The drill needs an active primary and a backup that stands by. See playbooks/status.yml.")
    patience = 4 * controllers.takeover_seconds(settings)

    def answers(is_backup: bool) -> bool:
        return member.is_backup_active() == is_backup and attempt(["sinfo", "--summarize"]).ok

    with RecordStore().locked(), ExitStack() as jobs:
        first = start_job(jobs, "the test job found no free CPU. Nothing was stopped.")
        try:
            run(["systemctl", "stop", "slurmctld"], timeout=pair.STOP_SECONDS)
            over = seconds_until(lambda: answers(True), patience, "the backup did not take over. The primary is back.")
            prove_running(first, "the takeover")
            run(["scancel", first])
            second = start_job(jobs, "the backup started no test job, perhaps for want of a CPU. The primary is back.")
        finally:
            attempt(["systemctl", "start", "slurmctld"], timeout=pair.STOP_SECONDS)
        back = seconds_until(lambda: answers(False), patience, "the primary did not take back. Read its slurmctld.log.")
        prove_running(second, "the primary's return")
    report = [
        f"The backup answered {over} s after the primary had stopped, and the job {first} ran on.",
        f"It started the job {second}, which ran on when the primary took back, {back} s after its start.",
    ]
    return {"changed": True, "report": report, "takeover_seconds": over}
