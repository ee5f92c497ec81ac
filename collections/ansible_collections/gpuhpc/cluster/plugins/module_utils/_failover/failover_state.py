"""The module failover_state: tell what this controller of a pair is doing, and wait until the backup stands by."""

from __future__ import annotations

import time
from typing import Any

from .._base.errors import ClusterError
from . import guard, pair
from .pair import Member

OPTIONS: dict[str, Any] = {}
READY_SECONDS = 120
ACTIVE, STANDING_BY = "the active controller", "the backup controller, standing by"


def duty(member: Member) -> str:
    if guard.silence_seconds() > pair.patience_seconds():
        return f"a controller that is out of service: {member.folder} does not answer, or gpuhpc-failover does not run"
    if pair.slurmctld_property("ActiveState") == "active":
        return ACTIVE if member.is_in_charge() else STANDING_BY if member.is_backup else "the primary, taking over"
    if member.is_backup:
        return f"the backup controller, which cannot take over: {guard.backups_obstacle(member) or 'slurmctld is down'}"
    return "the primary controller, whose slurmctld is down"


def apply(module: Any) -> dict[str, Any]:
    if not (member := pair.read()):
        return {"changed": False, "duty": "not yet one of two controllers"}
    deadline = time.monotonic() + READY_SECONDS
    # By a run that was killed before it stopped the primary.
    is_held_in_vain = not member.is_backup and duty(member) == ACTIVE and member.hold_marker.exists()
    if not module.check_mode:
        if is_held_in_vain:
            member.hold_marker.unlink(missing_ok=True)
        while (doing := duty(member)) not in (ACTIVE, STANDING_BY):
            if time.monotonic() > deadline:
                raise ClusterError(f"This is {doing}. See `journalctl --unit=gpuhpc-failover --unit=slurmctld` there.")
            time.sleep(1)
    doing = duty(member)
    return {"changed": False, "duty": doing, "has_work": is_held_in_vain or doing not in (ACTIVE, STANDING_BY)}
