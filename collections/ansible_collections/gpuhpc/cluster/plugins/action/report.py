"""Adds to the run's summary."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ansible.plugins.action import ActionBase

from ..plugin_utils._report import commands, journal
from ..plugin_utils._report.run_summary import ACTIONS
from ..plugin_utils._roles import declarations

KINDS = ("change", "action", "note", "pending", "next")
OPTIONS = {
    "hosts": {"type": "list", "elements": "str"},
    **{kind: {"type": "str"} for kind in KINDS},
    "action": {"type": "str", "choices": ACTIONS},
}


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        options = self.validate_argument_spec(OPTIONS)[1]
        if options["next"]:
            options["next"] = commands.playbook(options["next"], task_vars)
        hosts = [task_vars["inventory_hostname"]] if options["hosts"] is None else options["hosts"]
        role = Path(task_vars.get("role_path", "")).name
        title = declarations.load(role).title if declarations.is_declared(role) else ""
        for kind in filter(options.get, KINDS):
            journal.add(hosts or [journal.CLUSTER], kind, options[kind], title)
        return {"changed": False}
