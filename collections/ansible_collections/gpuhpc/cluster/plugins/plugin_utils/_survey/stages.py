"""The three stages in which site.yml finds out whether its roles have anything to do.

Whatever goes wrong here counts as a difference. The roles then run, and either repair it or report it.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible.utils.display import Display

from .._report import journal
from .._roles.converge import written
from .._roles.host_calls import HostCalls
from . import comparison
from .comparison import Findings

Variables = Mapping[str, Any]


def obstacle(calls: HostCalls, variables: Variables) -> str | None:
    """Why the roles run in any case."""
    scope = comparison.scope_of(calls, "common", variables)
    if "all" not in variables["ansible_run_tags"] or variables["ansible_skip_tags"]:
        return "tags choose the roles"
    conditions = scope.declaration.content["survey"]["pending"]
    return next((reason for reason, condition in conditions.items() if scope.holds(condition)), None)


def before(calls: HostCalls, variables: Variables) -> Findings:
    """Once, on the controller: what all hosts are compared with."""
    if reason := obstacle(calls, variables):
        return Findings([reason])
    scopes, shared = comparison.scopes_of_play(calls, variables), {}
    for scope in scopes:
        for name, value in scope.declaration.survey.get("shared", {}).items():
            shared[name] = scope.value(value)
            for each in scopes:
                each.register(name, shared[name])
    findings = comparison.compare(calls, comparison.controller_parts(scopes, "before"))
    # The last stage repeats these with more knowledge.
    return Findings(findings.differences, variables=shared | findings.variables)


def host(calls: HostCalls, variables: Variables) -> Findings:
    """Compares one host with the declarations.

    Where nothing but files differs, it writes them and looks again: a service may now be older than its file.
    """
    scopes = comparison.scopes_of_play(calls, variables)
    parts = [each for scope in scopes for each in comparison.host_parts(calls, scope)]
    if known := list(comparison.known_differences(scopes, parts, variables["ansible_facts"]["gpuhpc"]["packages"])):
        return Findings(known)
    findings = comparison.compare(calls, parts)
    if findings.files and not findings.differences and not calls.is_check:
        for wanted, file in findings.files:
            calls.write(file)
            changes = [written(file)]
            journal.add_changes(variables["inventory_hostname"], wanted.scope.declaration.title, changes)
        findings = comparison.compare(calls, parts)
    findings.differences += [f"{wanted}: {file.path}" for wanted, file in findings.files]
    return findings


def after(calls: HostCalls, variables: Variables, by_host: Mapping[str, Variables]) -> tuple[Findings, dict[str, Any]]:
    """Once, on the controller: whether Slurm agrees with what the hosts have shown. Returns the artifacts too."""
    if differences := [f"{name}: {text}" for name, own in by_host.items() for text in own["differences"]]:
        return Findings(differences), {}
    batch = [{**own["variables"], "inventory_name": name} for name, own in by_host.items()]
    scopes = comparison.scopes_of_play(calls, {**variables, "common_batch": batch})
    findings = comparison.compare(calls, comparison.controller_parts(scopes, "after"))
    artifacts: dict[str, Any] = {}
    if findings.differences:
        return findings, {}
    for name, own in by_host.items():
        findings.warnings += own["remarks"]
        journal.append([journal.Entry(name, "note", note) for note in own["notes"]])
    for warning in findings.warnings:
        Display().warning(warning)
    for scope in scopes:
        for name, value in findings.variables.items():
            scope.register(name, value)
        artifacts |= scope.value(scope.declaration.survey.get("artifacts", {}))
        for notice in scope.value(scope.declaration.survey.get("notices", [])):
            Display().display(notice)
    return findings, artifacts
