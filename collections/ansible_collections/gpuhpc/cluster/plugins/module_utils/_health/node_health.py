"""The module node_health: find a node's faults."""

from __future__ import annotations

from typing import Any

from .._base import file_set
from .._slurm import host_slurm
from . import faults, health, health_settings

OPTIONS: dict[str, Any] = {
    "expected": {"type": "dict"},
    "fatal_xids": {"type": "list", "elements": "int"},
    "timeout_seconds": {"type": "int"},
}


def apply(module: Any) -> dict[str, Any]:
    options = module.params
    given = {key: options[key] for key in ("fatal_xids", "timeout_seconds") if options[key] is not None}
    expected = options["expected"] or health.expected_of(host_slurm.node_name() or "this host")
    found = health.examine(expected, health_settings.read()._replace(**given), remember=False)
    return {"changed": False, "faults": faults.texts(found), "held_for": file_set.read(health.HOLDER)}
