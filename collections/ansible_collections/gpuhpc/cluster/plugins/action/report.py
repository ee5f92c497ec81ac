"""Adds to the run's summary."""

from __future__ import annotations

import shlex
from typing import Any

from ansible.plugins.action import ActionBase

from ..plugin_utils._report import journal
from ..plugin_utils._report.run_summary import ACTIONS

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
        if options["next"] and "awx_job_id" not in task_vars:
            inventories = [f"-i {shlex.quote(source)}" for source in task_vars["ansible_inventory_sources"]]
            options["next"] = " ".join(["ansible-playbook", *inventories, options["next"]])
        hosts = [task_vars["inventory_hostname"]] if options["hosts"] is None else options["hosts"]
        for kind in filter(options.get, KINDS):
            journal.add(hosts or [journal.CLUSTER], kind, options[kind])
        return {"changed": False}
