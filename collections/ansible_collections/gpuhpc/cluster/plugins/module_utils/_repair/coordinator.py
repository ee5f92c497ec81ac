"""The controller's service gpuhpc-repair: gives nodes their turn, validates them, and tells the admin."""

from __future__ import annotations

import os
import signal
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from .._base import hostlist, service_loop
from .._base.errors import ClusterError
from .._failover import pair
from .._health.faults import FATAL
from .._slurm import job_runs, reservations
from .._slurm.slurmctld import NodeState, Slurmctld
from . import gpu_history, head_start, incidents, repair_log, repair_settings, stages, trial, turns
from .gpu_history import MOST_FAILURES, WEEK_SECONDS
from .incidents import Incident
from .notices import Outbox
from .retirement import RetiredGpus
from .stuck_steps import StuckSteps

POLL_SECONDS = 4
# As ResumeTimeout.
REPAIR_SECONDS = 1800
EVENTS = {
    stages.DRAINED: ("drain", "is drained"),
    stages.TAKEN_OUT: ("drain", "is taken out"),
    stages.REJECTED: ("drain", "has failed its burn-in"),
    stages.UNDER_WAY: ("repair", "is being repaired"),
    stages.FAILED: ("failure", "stays out, for its repair failed"),
    stages.RETIRED: ("retirement", "stays out"),
}


class Coordinator:
    def __init__(self, slurm: Slurmctld, settings: Mapping[str, Any]) -> None:
        self.slurm, self.settings, self.log = slurm, settings, repair_log.read()
        self.outbox = Outbox(self.log["outbox"], settings)
        self.retired, self.stuck, self.lookout = RetiredGpus(), StuckSteps(slurm), head_start.Lookout()
        self.pool = ThreadPoolExecutor(trial.MOST_AT_ONCE)
        self.trials: dict[str, Future[str]] = {}
        self.slurm_seen_since = time.monotonic()

    def tell(self, name: str, state: NodeState, is_on_trial: bool) -> None:
        told, stage = self.log["nodes"], stages.of(state)
        # A slurmctld that crashed has forgotten its last drains, until the nodes look again.
        is_settled = time.monotonic() - self.slurm_seen_since >= turns.GATHERING_SECONDS
        if stage in EVENTS and stage not in told.get(name, {}):
            told.setdefault(name, {})[stage] = int(time.time())
            self.outbox.add(EVENTS[stage][0], name, f"{name} {EVENTS[stage][1]}: {stages.cause(state)}")
        elif name in told and is_settled and not (state.is_held or is_on_trial):
            del told[name]
            self.outbox.add("return", name, f"{name} is back in service")

    def follow(self, name: str, state: NodeState, incident: Incident | None, is_on_trial: bool) -> None:
        """Takes a repair on from the node's last word."""
        if name in self.trials:
            if self.trials[name].done():
                self.trials.pop(name).result()
            return
        is_under_way, stage = state.is_repairing_itself, incident and incident.stage
        if is_on_trial or (is_under_way and stage == incidents.CURED and not state.registration_problem):
            arguments = (self.slurm, name, self.settings["validation"], [stages.UNDER_WAY])
            self.trials[name] = self.pool.submit(trial.validate_and_resume, *arguments)
        elif is_under_way and incident and stage == incidents.INCURABLE:
            stages.move_on(self.slurm, name, state, stages.FAILED, incident.problem)
        elif is_under_way and time.time() - self.log["nodes"][name][stages.UNDER_WAY] > REPAIR_SECONDS:
            problem = state.registration_problem or stages.cause(state)
            stages.move_on(
                self.slurm, name, state, stages.FAILED, f"not back after {REPAIR_SECONDS // 60} minutes: {problem}"
            )

    def grant(self, name: str, state: NodeState, incident: Incident) -> None:
        earlier = [began for began in self.log["repairs"].pop(name, []) if began > time.time() - WEEK_SECONDS]
        # A GPU's own history limits the others.
        if not any(fault.gpu and fault.severity == FATAL for fault in incident.faults):
            earlier = sorted({*earlier, incident.began})
        if len(earlier) >= MOST_FAILURES:
            text = f"it has failed {MOST_FAILURES} times in a week: {stages.cause(state)}"
            stages.move_on(self.slurm, name, state, stages.RETIRED, text)
            return
        if earlier:
            self.log["repairs"][name] = earlier
        if stages.UNDER_WAY in (told := self.log["nodes"][name]):
            told[stages.UNDER_WAY] = int(time.time())
        stages.move_on(self.slurm, name, state, stages.UNDER_WAY, f"a {incident.cure} for {stages.cause(state)}")

    def give_turns(self, states: Mapping[str, NodeState], reports: Mapping[str, Incident], on_trial: set[str]) -> None:
        waiting = turns.waiting(states, reports)
        under_way = on_trial | {name for name, state in states.items() if state.is_repairing_itself}
        is_halted = turns.is_widespread(faulty := under_way.union(waiting), states)
        if is_halted and not self.log["is_halted"]:
            text = f"no repair starts, because most GPU nodes have a fault at once: {hostlist.fold(faulty)}"
            self.outbox.add("halt", None, text)
        self.log["is_halted"] = is_halted
        room = 0 if is_halted else turns.room(under_way, states, self.settings["percent"])
        for name in waiting:
            has_waited = time.time() - min(self.log["nodes"][name].values()) >= turns.GATHERING_SECONDS
            # A node with suspended jobs seems idle.
            if room > 0 and has_waited and not states[name].flags & turns.BUSY and not job_runs.on_node(name):
                self.grant(name, states[name], reports[name])
                room -= 1

    def review(self) -> None:
        states = self.slurm.nodes()
        reports = {name: each for name, state in states.items() if (each := incidents.from_comment(state.comment))}
        for name, incident in reports.items():
            gpu_history.note(name, incident)
        may_be_reserved = reports or self.log["nodes"] or any("MAINTENANCE" in each.flags for each in states.values())
        reserved = reservations.names() if may_be_reserved else []
        on_trial = {name for name in states if reservations.TRIAL + name in reserved or name in self.trials}
        self.log["nodes"] = {name: told for name, told in self.log["nodes"].items() if name in states}
        for name, state in states.items():
            self.tell(name, state, name in on_trial)
        if self.lookout.expects_jobs(states, reports) or self.log["raised"]:
            self.log["raised"] = head_start.give(self.log["raised"], reserved)
        kept_out = self.retired.keep_out(self.slurm, states, reports)
        self.give_turns(states, {name: reports[name] for name in reports.keys() - kept_out}, on_trial)
        self.stuck.release(states, reports)
        for name in on_trial | self.log["nodes"].keys():
            self.follow(name, states[name], reports.get(name), name in on_trial)

    def save(self) -> None:
        self.outbox.collect()
        self.log["outbox"] = {channel: events for channel, events in self.outbox.waiting.items() if events}
        repair_log.write(self.log)

    def step(self) -> None:
        try:
            if self.slurm.is_running():
                self.review()
            else:
                self.slurm_seen_since = time.monotonic()
        finally:
            # An event is stored before it is sent, and goes out though the disk is full.
            try:
                self.save()
            finally:
                self.outbox.dispatch()
            self.save()


def run() -> None:
    pair.await_charge()
    settings = repair_settings.read()
    os.environ.update(settings["proxy"])
    coordinator = Coordinator(Slurmctld(), settings)

    def stop(*_details: object) -> None:
        """Notes what has been sent. A trial that is cut short goes on at the next start."""
        with suppress(ClusterError):
            coordinator.save()
        os._exit(0)

    def step() -> None:
        if not pair.is_in_charge():
            # The other controller goes on from the log. systemd starts this one again, to wait.
            os._exit(0)
        coordinator.step()

    signal.signal(signal.SIGTERM, stop)
    service_loop.forever(step, POLL_SECONDS)
