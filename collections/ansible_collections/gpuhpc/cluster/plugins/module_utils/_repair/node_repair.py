"""Takes this node's incident one step on. Each step is stored before it is taken, so a power cut loses none."""

from __future__ import annotations

import time
from collections.abc import Sequence

from .._base import file_set
from .._base.errors import ClusterError
from .._health import known_gpus, shares
from .._health.faults import FATAL, REBOOT, RESET, Fault, cure_of, texts
from .._health.health_settings import Settings
from .._slurm import drain_owners, job_runs
from .._slurm.slurmctld import NodeState
from . import cures, incidents
from .incidents import CHECKING, CURED, FOUND, INCURABLE, REBOOTING, RESETTING, Incident

# Shares, device files and Fabric Manager may come a while after slurmd.
SETTLING_SECONDS = 180
MOST_FAULTS_KEPT = 40


def finish_reset(incident: Incident) -> None:
    """Also for a reset that was cut short. It needs no controller, and slurmd is stopped until it is done."""
    try:
        cures.restore_after_reset(incident.stopped_units)
    except ClusterError as error:
        incident.problem = incident.problem or str(error)
    incident.stage, incident.stopped_units, incident.checking_since = CHECKING, [], int(time.time())
    incidents.store(incident)


class NodeRepair:
    def __init__(
        self, name: str, settings: Settings, has_nvswitch: bool, state: NodeState, faults: Sequence[Fault]
    ) -> None:
        self.name, self.settings, self.has_nvswitch, self.state, self.faults = (
            name,
            settings,
            has_nvswitch,
            state,
            faults,
        )
        self.is_granted = state.is_repairing_itself

    def note_faults(self, incident: Incident) -> None:
        incident.faults = list(dict.fromkeys([*incident.faults, *self.faults]))[:MOST_FAULTS_KEPT]
        blamed = {fault.gpu for fault in incident.faults}
        incident.gpus = {**{gpu["uuid"]: gpu for gpu in known_gpus.read() if gpu["uuid"] in blamed}, **incident.gpus}
        incident.may_repair, incident.may_requeue = self.settings.repair, self.settings.requeue
        # A share that hangs leaves processes that no signal ends, and a boot would wait for it.
        is_ready = self.settings.repair and not any(fault.check == "shares" for fault in self.faults)
        incident.cure = cure_of(self.faults) if is_ready else ""

    def may_disrupt(self) -> bool:
        return self.settings.repair and not job_runs.on_node(self.name) and not shares.troubles(self.settings.mounts)

    def reset(self, incident: Incident) -> None:
        uuids = {fault.gpu for fault in self.faults if fault.cure}
        # Before Hopper, GPUs on a switch can only be reset together.
        is_for_all = self.has_nvswitch or not uuids <= incident.gpus.keys()
        incident.stage, incident.stopped_units = RESETTING, cures.services_to_stop()
        incident.tried = [RESET]
        incidents.store(incident)
        addresses = [] if is_for_all else sorted(incident.gpus[uuid]["address"] for uuid in uuids)
        incident.problem = cures.reset(addresses, incident.stopped_units)
        finish_reset(incident)

    def reboot(self, incident: Incident) -> None:
        if server := cures.what_forbids_a_reboot():
            incident.stage, incident.problem = INCURABLE, f"it needs a reboot, and is {server}: {self.listed()}"
            return
        file_set.write_together({cures.REBOOT_ASKED: ""})
        incident.stage, incident.problem = REBOOTING, ""
        incident.tried = list(dict.fromkeys([*incident.tried, REBOOT]))
        incidents.store(incident)
        cures.reboot()

    def listed(self) -> str:
        return "; ".join(texts(self.faults))

    def check(self, incident: Incident) -> None:
        is_over = time.time() - incident.checking_since > SETTLING_SECONDS
        if not self.faults and not incident.problem:
            incident.stage = CURED
        elif REBOOT not in incident.tried and self.settings.repair and (incident.cure or not self.faults):
            if self.may_disrupt():
                self.reboot(incident)
        elif is_over or any(fault.severity == FATAL for fault in self.faults):
            after = f"after a {' and a '.join(incident.tried)}: " if incident.tried else ""
            incident.stage, incident.problem = INCURABLE, after + (self.listed() or incident.problem)

    def step_under_grant(self, incident: Incident) -> None:
        has_booted = incident.stage == REBOOTING and not cures.REBOOT_ASKED.exists()
        if has_booted or (incident.stage == FOUND and not incident.cure):
            incident.stage, incident.checking_since = CHECKING, int(time.time())
        if incident.stage == CHECKING:
            self.check(incident)
        elif incident.stage in (FOUND, REBOOTING) and self.may_disrupt():
            if (incident.stage, incident.cure) == (FOUND, RESET):
                self.reset(incident)
            else:
                self.reboot(incident)

    def advance(self, incident: Incident | None) -> Incident | None:
        """Returns None once it is over."""
        if incident is None:
            # A change of the driver or of MIG upsets the GPUs for a while.
            if not (self.faults or self.is_granted) or self.state.is_drained_by_us:
                return None
            incident = Incident(int(time.time()))
        self.note_faults(incident)
        if self.is_granted:
            self.step_under_grant(incident)
            return incident
        if "MAINTENANCE" in self.state.flags and incident.stage == CURED:
            return incident
        if drain_owners.is_slurms_own(self.state) and incident.stage != FOUND:
            return incident
        if incident.stage == CURED or not self.faults:
            return None
        # The admin has stepped in. A cure that has failed is not tried again.
        if incident.stage != INCURABLE:
            incident.stage, incident.problem = FOUND, ""
        return incident
