"""Sums the run up, and has the controller keep the summary of one that changed something."""

from __future__ import annotations

import getpass
import time
from typing import Any

from ansible.plugins.action import ActionBase

from ..plugin_utils._report import journal, run_summary

OPTIONS = {
    "states": {"type": "dict", "default": {}},
    "playbook": {"type": "str", "required": True},
    "keep": {"type": "bool", "default": True},
}


class ActionModule(ActionBase):
    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        options, entries = self.validate_argument_spec(OPTIONS)[1], journal.take()
        facts = {host: task_vars["hostvars"].raw_get(host)["ansible_facts"] for host in task_vars["ansible_play_hosts"]}
        reboots = {host: own.get("gpuhpc", {}).get("reboot_reasons", []) for host, own in facts.items()}
        report = run_summary.report(entries)
        result = {"changed": False, "rows": run_summary.rows(entries, reboots, options["states"]), "report": report}
        if report["changes"] and options["keep"] and not self._task.check_mode:
            run = {
                "time": time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime()),
                "user": task_vars.get("awx_user_name") or getpass.getuser(),
                "playbook": options["playbook"],
                "changes": report["changes"],
                "pending": report["pending"],
            }
            kept = self._execute_module(module_args={"run": run}, task_vars=task_vars)
            if kept.get("failed"):
                result["warnings"] = [f"The controller could not keep this run's summary: {kept.get('msg')}"]
        return result
