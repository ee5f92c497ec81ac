"""Turns a run's journal into its summary: a row for each host, what changed, what is pending and what to type next."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...module_utils._base import hostlist
from .journal import CLUSTER, Entry

# The least disruptive first.
ACTIONS = ("nothing", "reconfigure", "restart", "drain", "drain, pending", "reboot, pending", "reboot")
MOST_NAMED = 3
PLURALS = {"installed": "packages", "written": "files", "removed": "files", "edited": "files"}


def by_host(entries: Iterable[Entry], kind: str) -> dict[str, list[Entry]]:
    result = defaultdict(list)
    for entry in entries:
        if entry.kind == kind:
            result[entry.host].append(entry)
    return result


def rows(
    entries: Sequence[Entry], reboot_reasons: Mapping[str, list[str]], states: Mapping[str, Any]
) -> dict[str, Any]:
    """The table's row for each host.

    `reboot_reasons` has the hosts of the run. A node that Slurm holds gets a row even if the run left it out.
    """
    actions, notes = by_host(entries, "action"), by_host(entries, "note")
    result = {
        host: {"state": state["state"], "action": "", "notes": [state["reason"]]}
        for host, state in states.items()
        if state["reason"]
    }
    for host, reasons in reboot_reasons.items():
        state = states.get(host, {"state": "", "reason": ""})
        own = [entry.text for entry in notes[host] if entry.text not in state["reason"]]
        own += [f"needs a reboot: {reason}" for reason in reasons]
        result[host] = {
            "state": state["state"],
            "action": max((entry.text for entry in actions[host]), key=ACTIONS.index, default="nothing"),
            "notes": list(dict.fromkeys(filter(None, [state["reason"], *own]))),
        }
    return result


def phrase(outcome: str, subjects: list[str]) -> str:
    if len(subjects) > MOST_NAMED:
        return f"{len(subjects)} {PLURALS.get(outcome, 'services')} {outcome}"
    return f"{', '.join(subjects)} {outcome}"


def statements(changes: Iterable[Entry]) -> list[str]:
    """One line for each role's packages, files and services, beside what the roles say in their own words."""
    groups: dict[tuple[str, str], dict[str, list[str]]] = {}
    for entry in dict.fromkeys(changes):
        key = (entry.title, "") if entry.outcome else ("", entry.text)
        groups.setdefault(key, {}).setdefault(entry.outcome, []).append(entry.text)
    return [
        statement or f"{title}: {'; '.join(phrase(*each) for each in outcomes.items())}"
        for (title, statement), outcomes in groups.items()
    ]


def folded(lines_by_host: Mapping[str, Iterable[str]]) -> list[str]:
    """Each line once, after the hosts that it concerns."""
    hosts_by_line = defaultdict(list)
    for host, lines in lines_by_host.items():
        for line in lines:
            hosts_by_line[line].append(host)
    return [line if CLUSTER in hosts else f"{hostlist.fold(hosts)}: {line}" for line, hosts in hosts_by_line.items()]


def report(entries: Sequence[Entry]) -> dict[str, list[str]]:
    return {
        "changes": folded({host: statements(own) for host, own in by_host(entries, "change").items()}),
        "pending": folded({host: [each.text for each in own] for host, own in by_host(entries, "pending").items()}),
        "next": list(dict.fromkeys(entry.text for entry in entries if entry.kind == "next")),
    }


def hosts_by_action(rows: Mapping[str, Mapping[str, Any]]) -> dict[str, list[str]]:
    actions = dict.fromkeys(row["action"] for row in rows.values() if row["action"])
    return {each: [host for host, row in rows.items() if row["action"] == each] for each in actions}


def of_configuration(result: Mapping[str, Any], identities: Mapping[str, Any], controller: str) -> list[dict[str, Any]]:
    """What slurm_cluster's result means for each host, as options of the action `report`."""
    hosts = {identity["name"]: host for host, identity in identities.items()}
    waiting = [hosts[name] for name in result["pending"] if name in hosts]
    reports = [
        {"hosts": [controller], "action": result["controller_action"]},
        {"hosts": [hosts[name] for name in result["reshaped"] if name in hosts], "action": "drain"},
        {
            "hosts": waiting,
            "action": "drain, pending",
            "pending": "its new definition in Slurm waits for its jobs",
            "next": "playbooks/maintain.yml",
        },
    ]
    if result["controller_action"] != "nothing":
        reports.append({"hosts": list(identities), "action": "reconfigure"})
    return [each for each in reports if each["hosts"] and each["action"] != "nothing"]
