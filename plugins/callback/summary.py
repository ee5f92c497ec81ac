"""Ends each playbook with a table of its hosts."""

from __future__ import annotations

DOCUMENTATION = """
name: summary
type: aggregate
short_description: End each run with a table of its hosts
description:
  - Lays out Ansible's own counts and the artifact C(gpuhpc_summary). Hosts that are alike share a row.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ansible.plugins.callback import CallbackBase
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base import hostlist

HEADER = ("hosts", "result", "Slurm", "action", "notes")
MOST_TASKS_NAMED = 3


def result_of(counts: Mapping[str, int], changed_tasks: Sequence[str]) -> tuple[str, list[str]]:
    if counts["unreachable"] or counts["failures"]:
        return "unreachable" if counts["unreachable"] else "failed", []
    if not changed_tasks:
        return "changed" if counts["changed"] else "ok" if counts["ok"] else "-", []
    more = len(changed_tasks) - MOST_TASKS_NAMED
    return "drift", [*changed_tasks[:MOST_TASKS_NAMED], *[f"{more} more"] * (more > 0)]


def table(rows: Mapping[str, Sequence[str]]) -> str:
    alike = defaultdict(list)
    for host in hostlist.ordered(rows):
        alike[tuple(rows[host])].append(host)
    cells = [HEADER, *((hostlist.fold(hosts), *row) for row, hosts in alike.items())]
    widths = [max(map(len, column)) for column in zip(*cells)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "summary"
    CALLBACK_NEEDS_ENABLED = False

    def __init__(self) -> None:
        super().__init__()
        self.drift: dict[str, list[str]] = defaultdict(list)
        self.last_failure: dict[str, str] = {}

    def v2_runner_on_ok(self, result: Any) -> None:
        if result.is_changed() and result.task.check_mode is True:
            self.drift[result.host.name].append(result.task.name)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self.last_failure[result.host.name] = result.task_name.rpartition(" : ")[2]

    def v2_playbook_on_stats(self, stats: Any) -> None:
        summary, rows = stats.custom.get("_run", {}).get("gpuhpc_summary", {}), {}
        for host in {*stats.processed, *summary}:
            result, notes = result_of(stats.summarize(host), self.drift[host])
            if result == "failed" and host in self.last_failure:
                notes.append(f"at: {self.last_failure[host]}")
            own = summary.get(host, {"state": "", "action": "", "notes": []})
            rows[host] = (result, own["state"] or "-", own["action"] or "-", "; ".join([*own["notes"], *notes]))
        if rows:
            self._display.banner("SUMMARY")
            self._display.display(table(rows))
