"""The module slurm_ready: wait until nodes have registered with valid hardware."""

from __future__ import annotations

from typing import Any

from .._base import hostlist
from .._slurm.slurmctld import Slurmctld
from . import maintenance_log, readiness

OPTIONS: dict[str, Any] = {
    "nodes": {"type": "list", "elements": "str", "required": True},
    "reshaped": {"type": "list", "elements": "str", "default": []},
    "health": {"type": "dict", "default": {}},
    "is_maintaining": {"type": "bool", "default": False},
    "timeout_seconds": {"type": "int", "default": 180},
}


def apply(module: Any) -> dict[str, Any]:
    options = module.params
    begun = maintenance_log.read()["begun"]
    if module.check_mode:
        found = readiness.review(Slurmctld(), options["nodes"], options["health"], begun)
        warnings = found.warnings((), begun, options["is_maintaining"])
        return {"changed": bool(found.problems or found.updates), "warnings": warnings}
    request = (options["nodes"], options["timeout_seconds"], options["reshaped"], options["health"])
    result = readiness.wait(Slurmctld(), *request, in_maintenance=begun, is_maintaining=options["is_maintaining"])
    return {**result, "summary": [f"{hostlist.fold(result['resumed'])} resumed"] if result["resumed"] else []}
