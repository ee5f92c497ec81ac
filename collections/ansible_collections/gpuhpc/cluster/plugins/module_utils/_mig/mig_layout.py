"""The module mig_layout: give a host's GPUs a MIG layout, and keep it for the next boot."""

from __future__ import annotations

from typing import Any

from . import mig_boot, mig_change, mig_plan
from .mig_driver import MigDriver

OPTIONS: dict[str, Any] = {"rules": {"type": "list", "elements": "dict"}}


def apply(module: Any) -> dict[str, Any]:
    driver = MigDriver()
    gpus = driver.gpus()
    rules = mig_plan.rules_that_keep(gpus) if module.params["rules"] is None else module.params["rules"]
    changes = [str(change) for change in mig_plan.changes(gpus, rules)]
    stored = mig_boot.stored_form(rules)
    is_done = True
    if not module.check_mode:
        if changes:
            try:
                is_done = mig_change.repartition(driver, rules)
            finally:
                mig_boot.make_device_files()
        stored.install()
    return {
        "changed": bool(changes or stored.after),
        "changes": changes,
        "summary": [f"MIG: {change}" for change in changes] or ["MIG layout kept for the next boot"],
        "needs_reboot": not is_done,
        "diff": {"prepared": "\n".join(changes)},
    }
