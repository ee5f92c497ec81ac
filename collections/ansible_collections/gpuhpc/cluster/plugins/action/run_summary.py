"""Sums the run up, and has the controller keep the summary of one that changed something."""

from __future__ import annotations

import getpass
import shlex
import time
from collections.abc import Mapping
from typing import Any

from ansible.plugins.action import ActionBase

from ..module_utils._slurm.missed_changes import EVERYONE
from ..plugin_utils._report import absences, commands, journal, run_summary
from ..plugin_utils._roles import declarations

OPTIONS = {
    "states": {"type": "dict", "default": {}},
    "is_stopped": {"type": "bool", "default": False},
    "is_whole": {"type": "bool", "default": False},
    "playbook": {"type": "str", "required": True},
    "keep": {"type": "bool", "default": True},
}


class ActionModule(ActionBase):
    def tell_of_absences(
        self, entries: list[journal.Entry], options: Mapping[str, Any], facts: Mapping[str, Any], task_vars: Any
    ) -> dict[str, list[str]]:
        """Adds to the entries. Returns the nodes that fall behind and those that catch up."""
        states, is_real = options["states"], not self._task.check_mode
        has_changes = is_real and any(entry.kind == "change" for entry in entries)
        absent = [host for host in task_vars["ansible_play_hosts_all"] if host not in facts] if has_changes else []
        nodes = [host for host, own in facts.items() if own.get("is_slurm_node")]
        titles = [each.title for each in declarations.of_site() if each.content.get("jobs_need")]
        outdated = absences.outdated(entries, titles, nodes, [host for host in absent if host in states])
        missed = {host: list(state["missed"]) for host, state in states.items() if "missed" in state}
        caught_up = [host for host in missed if is_real and options["is_whole"] and host in facts]
        missed = {host: owners for host, owners in missed.items() if host not in caught_up}
        lines = absences.pending({**missed, **{host: [EVERYONE] for host in outdated}}, absent)
        if lines:
            limit = shlex.quote(",".join(entry.host for entry in lines))
            lines.append(
                journal.Entry(journal.CLUSTER, "next", commands.playbook(f"site.yml --limit {limit}", task_vars))
            )
        entries += lines
        return {"outdated": outdated, "up_to_date": caught_up}

    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        options, entries = self.validate_argument_spec(OPTIONS)[1], journal.take()
        hostvars = task_vars["hostvars"]
        facts = {
            host: hostvars.raw_get(host)["ansible_facts"].get("gpuhpc", {}) for host in task_vars["ansible_play_hosts"]
        }
        reboots = {host: own.get("reboot_reasons", []) for host, own in facts.items()}
        arguments: dict[str, Any] = self.tell_of_absences(entries, options, facts, task_vars)
        if options["is_stopped"]:
            entries.insert(0, journal.Entry(journal.CLUSTER, "pending", "slurmctld is stopped"))
            entries.insert(0, journal.Entry(journal.CLUSTER, "next", commands.playbook("site.yml", task_vars)))
        report = run_summary.report(entries)
        result = {"changed": False, "rows": run_summary.rows(entries, reboots, options["states"]), "report": report}
        if report["changes"]:
            arguments["run"] = {
                "time": time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime()),
                "user": task_vars.get("awx_user_name") or getpass.getuser(),
                "playbook": options["playbook"],
                "changes": report["changes"],
                "pending": report["pending"],
            }
        if any(arguments.values()) and options["keep"] and not self._task.check_mode:
            kept = self._execute_module(module_args=arguments, task_vars=task_vars)
            if kept.get("failed"):
                result["warnings"] = [f"The controller could not keep this run's summary: {kept.get('msg')}"]
        return result
