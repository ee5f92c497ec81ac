"""The module node_health: find a node's faults."""

from __future__ import annotations

from typing import Any

from .._base import file_set
from . import health

OPTIONS: dict[str, Any] = {
    "expected": {"type": "dict", "required": True},
    "fatal_xids": {"type": "list", "elements": "int", "required": True},
    "timeout_seconds": {"type": "int", "required": True},
}


def apply(module: Any) -> dict[str, Any]:
    options = module.params
    faults = health.examine(options["expected"], options["fatal_xids"], options["timeout_seconds"], remember=False)
    return {"changed": False, "faults": health.texts(faults), "held_for": file_set.read(health.HOLDER)}
