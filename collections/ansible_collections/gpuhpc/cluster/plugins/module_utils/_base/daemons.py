"""Tells whether a daemon runs, and from its start time whether it still runs what is on disk."""

from __future__ import annotations

import time
from pathlib import Path

from .runner import attempt, run

PROPERTIES = ("ActiveState", "UnitFileState", "NeedDaemonReload", "InactiveExitTimestampMonotonic")


def unit_properties(name: str) -> dict[str, str]:
    lines = run(["systemctl", "show", f"--property={','.join(PROPERTIES)}", name]).splitlines()
    return {"UnitFileState": "", **dict(line.split("=", 1) for line in lines)}


def active(*units: str) -> list[str]:
    states = attempt(["systemctl", "is-active", *units]).stdout.split()
    return [unit for unit, state in zip(units, states) if state in ("active", "reloading")]


def changed_since_start(unit: dict[str, str], paths: list[str]) -> list[str]:
    started = time.time() - time.monotonic() + int(unit["InactiveExitTimestampMonotonic"]) / 1e6
    # Package managers keep a file's modification time; only its change time shows when it arrived.
    return [path for path in paths if Path(path).exists() and Path(path).stat().st_ctime > started]


def actions(unit: dict[str, str], changed_files: list[str], start: bool) -> list[str]:
    """The systemctl verbs that bring the unit up to date."""
    is_active = unit["ActiveState"] == "active"
    verbs = []
    if unit["UnitFileState"] != "enabled":
        verbs.append("enable")
    if (is_active and changed_files) or (start and not is_active):
        verbs.append("restart")
    return ["daemon-reload", *verbs] if verbs or unit["NeedDaemonReload"] == "yes" else []
