"""Which of a node's changes need it drained."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...module_utils._base.fact_types import HostFacts


@dataclass(frozen=True)
class Plan:
    # In the admin's terms. A node without any is left alone.
    changes: list[str]
    kernel_packages: list[str]
    updates_driver: bool
    runs_tasks: bool
    # Whether a reboot that the node needs afterwards is a part of its maintenance.
    may_need_reboot: bool


def decide(facts: HostFacts, settings: Mapping[str, Any], found: Mapping[str, Any]) -> Plan:
    """Lists one node's disruptive changes.

    `found` has what the roles mig, slurm and nvidia_driver plan, the upgrades on offer, and the node's log.
    """
    driver, upgrades, reasons = found["driver"], found["upgrades"], facts["reboot_reasons"]
    kernel_packages = list(upgrades["kernel"]) if "kernel" in settings["upgrade"] else []
    updates_driver = "driver" in settings["upgrade"] and bool(upgrades["driver"]) and driver["action"] == "install"
    runs_tasks = bool(settings["tasks"]) and settings["tasks_checksum"] not in found["tasks_done"]
    reboots = bool(reasons and settings["allow_reboot"] and not facts["runs_ansible"])
    others = {
        "its definition in Slurm": found["is_reshaped"],
        driver["explanation"]: driver["action"] == "replace",
        f"driver {upgrades.get('driver')}": updates_driver,
        "the current kernel": bool(kernel_packages),
        **({settings["tasks"]: True} if runs_tasks else {}),
        f"a reboot: {', '.join(reasons)}": reboots,
        "the rest of an earlier maintenance": found["has_begun"],
    }
    changes = [*found["mig_changes"], *(text for text, is_due in others.items() if is_due)]
    return Plan(
        changes,
        kernel_packages,
        updates_driver,
        runs_tasks,
        reboots or runs_tasks or bool(kernel_packages) or found["has_begun"],
    )
