"""Frees the jobs that stay COMPLETING on a broken GPU. Only setting their node down does that."""

from __future__ import annotations

import time
from collections.abc import Mapping

from .._health.faults import has_broken_gpu
from .._slurm import job_runs
from .._slurm.slurmctld import NodeState, Slurmctld
from .._slurm_conf import conf_text, installed_conf
from . import stages
from .incidents import Incident

# After Slurm's SIGKILL.
GRACE_SECONDS = 30
SLURMS_KILL_WAIT = "30"


def patience_seconds() -> int:
    return int(conf_text.value_of(installed_conf.settings(), "KillWait") or SLURMS_KILL_WAIT) + GRACE_SECONDS


class StuckSteps:
    def __init__(self, slurm: Slurmctld) -> None:
        self.slurm = slurm
        # By node and job.
        self.completing_since: dict[tuple[str, str], float] = {}

    def release(self, states: Mapping[str, NodeState], reports: Mapping[str, Incident]) -> None:
        now, before, self.completing_since = time.monotonic(), self.completing_since, {}
        for name, incident in reports.items():
            has_consent = incident.may_requeue or incident.may_repair
            state = states[name]
            if has_consent and has_broken_gpu(incident.faults) and stages.of(state) and "COMPLETING" in state.flags:
                jobs = job_runs.on_node(name)
                since = {(name, job.id): before.get((name, job.id), now) for job in jobs if job.state == "COMPLETING"}
                self.completing_since |= since
                # A job that still runs there would be ended too.
                if jobs and len(since) == len(jobs) and now - max(since.values()) > patience_seconds():
                    self.slurm.set_down(name, state.reason)
