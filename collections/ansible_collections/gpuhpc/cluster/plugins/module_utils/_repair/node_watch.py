"""The service gpuhpc-health: finds a GPU's fault within seconds, saves its jobs, and cures it when its turn comes."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from .._base import service_loop
from .._gpu import device_files
from .._health import gpu_faults, health, health_settings, job_rescue, known_gpus
from .._health.faults import Fault
from .._slurm import host_slurm
from .._slurm.slurmctld import Slurmctld
from . import incidents, node_repair
from .node_repair import NodeRepair

# Reading the kernel's log is cheap. NVML is asked less often, for it shares the driver's locks with the jobs.
LOG_SECONDS, LOOK_SECONDS = 4, 20


def reap_probes() -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


class Watch:
    def __init__(self, slurm: Slurmctld) -> None:
        self.slurm, self.next_look = slurm, 0.0
        self.logged: list[Fault] = []
        self.is_unsettled = True

    def look(self, name: str, settings: health_settings.Settings, incident: incidents.Incident | None) -> None:
        expected = health.expected_of(name)
        faults = health.examine(expected, settings)
        # A healthy node leaves the controller alone.
        if not (faults or incident or self.is_unsettled):
            return
        self.is_unsettled = True
        state = health.report(self.slurm, name, faults, settings)
        if settings.requeue:
            job_rescue.rescue_running(name, faults)
        device_files.restart_slurmd_once_they_are_back()
        incident = NodeRepair(name, settings, expected["has_nvswitch"], state, faults).advance(incident)
        incidents.store(incident)
        incidents.publish(name, state.comment, incident)
        # A controller that loses power just now comes back with the old comment, so only the next look settles it.
        self.is_unsettled = bool(faults or incident or incidents.MARK.search(state.comment))

    def step(self) -> None:
        reap_probes()
        if not (name := host_slurm.node_name()):
            return
        settings, incident = health_settings.read(), incidents.read()
        if incident and incident.stage == incidents.RESETTING:
            node_repair.finish_reset(incident)
        logged = health.counted(gpu_faults.of_xids(settings.fatal_xids, known_gpus.read(), remember=True), settings)
        has_news = logged != self.logged
        if has_news and logged:
            # At once, because that GPU may keep the look waiting.
            health.settle(self.slurm, name, logged, are_all=False)
            if settings.requeue:
                job_rescue.rescue_running(name, logged)
        self.logged = logged
        is_in_repair = incident and incident.stage not in (incidents.FOUND, incidents.INCURABLE)
        if has_news or is_in_repair or time.monotonic() >= self.next_look:
            self.next_look = time.monotonic() + LOOK_SECONDS
            self.look(name, settings, incident)


def run() -> None:
    service_loop.forever(Watch(Slurmctld()).step, LOG_SECONDS)
