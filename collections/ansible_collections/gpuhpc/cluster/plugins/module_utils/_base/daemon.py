"""The module daemon: enable a service, and restart it if it is older than its files."""

from __future__ import annotations

from typing import Any

from . import daemons
from .errors import ClusterError
from .runner import attempt

OPTIONS: dict[str, Any] = {
    "name": {"type": "str", "required": True},
    "files": {"type": "list", "elements": "path", "required": True},
    "start": {"type": "bool", "default": True},
}


def apply(module: Any) -> dict[str, Any]:
    name = module.params["name"]
    unit = daemons.unit_properties(name)
    changed_files = daemons.changed_since_start(unit, module.params["files"])
    verbs = daemons.actions(unit, changed_files, module.params["start"])
    commands = [["systemctl", verb] if verb == "daemon-reload" else ["systemctl", verb, name] for verb in verbs]
    for command in [] if module.check_mode else commands:
        if not (result := attempt(command, timeout=600)).ok:
            log = attempt(["journalctl", f"--unit={name}", "--lines=12", "--output=cat"]).stdout
            raise ClusterError(f"`{' '.join(command)}` failed: {result.output}\nIts log ends:\n{log}")
    start_word = "restarted" if unit["ActiveState"] == "active" else "started"
    return {
        "changed": bool(set(verbs) - {"daemon-reload"}),
        "changed_files": changed_files,
        "outcome": start_word if "restart" in verbs else "enabled",
        "has_work": bool(verbs),
        "diff": {"prepared": "\n".join(map(" ".join, commands))},
    }
