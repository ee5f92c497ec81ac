"""Ends each playbook with a table of its hosts."""

from __future__ import annotations

DOCUMENTATION = """
name: summary
type: aggregate
short_description: End each run with a table of its hosts
description:
  - Lays out Ansible's own counts and the artifacts C(gpuhpc_summary) and C(gpuhpc_report).
    Hosts that are alike share a row.
"""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ansible.plugins.callback import CallbackBase
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base import hostlist, listing

HEADER = ("hosts", "result", "Slurm", "action", "notes")
MOST_TASKS_NAMED = 3
MOST_LINES_OF_A_PAST_RUN = 4
DONE = {"reconfigure": "reconfigured", "restart": "restarted", "drain": "drained", "reboot": "rebooted"}


def result_of(counts: Mapping[str, int], changed_tasks: Sequence[str]) -> tuple[str, list[str]]:
    if counts["unreachable"] or counts["failures"]:
        return "unreachable" if counts["unreachable"] else "failed", []
    if not changed_tasks:
        return "changed" if counts["changed"] else "ok" if counts["ok"] else "-", []
    more = len(changed_tasks) - MOST_TASKS_NAMED
    return "drift", [*changed_tasks[:MOST_TASKS_NAMED], *([f"{more} more"] if more > 0 else [])]


def table(rows: Mapping[str, Sequence[str]]) -> str:
    alike = defaultdict(list)
    for host in hostlist.ordered(rows):
        alike[tuple(rows[host])].append(host)
    cells = [HEADER, *((hostlist.fold(hosts), *row) for row, hosts in alike.items())]
    return "\n".join(listing.table(cells))


def action_in_words(action: str, is_check: bool) -> str:
    if action in DONE:
        return f"would {action}" if is_check else DONE[action]
    return "-" if action in ("", "nothing") else action.replace(",", "")


def past_runs(history: Sequence[Mapping[str, Any]]) -> list[str]:
    lines = []
    for run in history:
        lines.append(f"{run['time']}, {run['user']}, {run['playbook']}")
        lines += [f"  {change}" for change in run["changes"][:MOST_LINES_OF_A_PAST_RUN]]
        if (more := len(run["changes"]) - MOST_LINES_OF_A_PAST_RUN) > 0:
            lines.append(f"  and {more} more")
    return lines


def sections(report: Mapping[str, Any]) -> str:
    commands = list(report["next"])
    if report["is_check"] and report["changes"]:
        commands.insert(0, "site.yml, without --check, makes these changes")
    parts = {
        "Would change" if report["is_check"] else "Changed": report["changes"],
        "Pending": report["pending"],
        "Next": commands,
        "The last runs that changed something": past_runs(report["history"]),
    }
    return "".join(f"\n\n{title}:\n  " + "\n  ".join(lines) for title, lines in parts.items() if lines)


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "summary"
    CALLBACK_NEEDS_ENABLED = False

    def __init__(self) -> None:
        super().__init__()
        # The status role prints the summary itself where this callback is missing.
        os.environ["GPUHPC_SHOWS_SUMMARY"] = "1"
        self.drift: dict[str, list[str]] = defaultdict(list)
        self.last_failure: dict[str, str] = {}

    def v2_runner_on_ok(self, result: Any) -> None:
        if result.is_changed() and result.task.check_mode is True:
            self.drift[result.host.name].append(result.task.name)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self.last_failure[result.host.name] = result.task_name.rpartition(" : ")[2]

    def v2_playbook_on_stats(self, stats: Any) -> None:
        artifacts, rows = stats.custom.get("_run", {}), {}
        summary, report = artifacts.get("gpuhpc_summary", {}), artifacts.get("gpuhpc_report")
        for host in {*stats.processed, *summary}:
            result, notes = result_of(stats.summarize(host), self.drift[host])
            # The report says it better than the tasks' names do.
            notes = [] if report and report["changes"] else notes
            if result == "failed" and host in self.last_failure:
                notes.append(f"at: {self.last_failure[host]}")
            own = summary.get(host, {"state": "", "action": "", "notes": []})
            action = action_in_words(own["action"], bool(report and report["is_check"]))
            rows[host] = (result, own["state"] or "-", action, "; ".join([*own["notes"], *notes]))
        if rows:
            self._display.banner("SUMMARY")
            self._display.display(table(rows) + (sections(report) if report else ""))
