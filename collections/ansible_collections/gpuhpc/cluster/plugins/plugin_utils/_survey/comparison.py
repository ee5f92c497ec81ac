"""Compares one host, or the controller's records, with all declarations in one call."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...module_utils._base.errors import ClusterError
from .._roles import declarations
from .._roles.converge import package_request
from .._roles.declarations import PREFIX, Part
from .._roles.host_calls import HostCalls
from .._roles.scope import File, Scope


@dataclass(frozen=True)
class Wanted:
    """A part that applies."""

    name: str
    part: Part
    scope: Scope

    def __str__(self) -> str:
        return f"{self.scope.declaration.role}, {self.name}"


@dataclass
class Findings:
    # What takes the roles to repair.
    differences: list[str] = field(default_factory=list)
    # Files that writing them may repair.
    files: list[tuple[Wanted, File]] = field(default_factory=list)
    variables: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def scopes_of_play(calls: HostCalls, variables: Mapping[str, Any]) -> list[Scope]:
    roles = ["common", *(name.removeprefix(PREFIX) for name in variables["ansible_play_role_names"])]
    if undeclared := [role for role in roles if not declarations.is_declared(role)]:
        raise ClusterError(f"the role {undeclared[0]} has no declaration")
    common = scope_of(calls, "common", variables)
    common.settle_values()
    return [scope_of(calls, role, common.variables) for role in dict.fromkeys(roles)]


def scope_of(calls: HostCalls, role: str, variables: Mapping[str, Any]) -> Scope:
    return Scope.from_outside(declarations.load(role), calls.action._loader, calls.action._templar, variables)


def controller_parts(scopes: list[Scope], stage: str) -> list[Wanted]:
    """The parts of a stage that apply. Their role's condition is about one host, so only their own counts."""
    return [
        Wanted(name, part, scope)
        for scope in scopes
        for name, part in scope.declaration.parts.items()
        if part.get("stage") == stage and scope.applies(part)
    ]


def host_parts(calls: HostCalls, scope: Scope) -> Iterator[Wanted]:
    if not scope.applies(scope.declaration.content):
        return
    scope.settle_values()
    for name, part in scope.declaration.parts.items():
        if "stage" in part or not scope.applies(part):
            continue
        if "role" in part:
            yield from host_parts(
                calls, scope_of(calls, part["role"], scope.variables | scope.value(part.get("vars", {})))
            )
        else:
            yield Wanted(name, part, scope)


def known_differences(scopes: list[Scope], parts: list[Wanted], installed: Mapping[str, str]) -> Iterator[str]:
    """The differences that the inspection has shown already."""
    for scope in scopes:
        for reason, condition in scope.declaration.survey.get("pending", {}).items():
            if scope.holds(condition):
                yield f"{scope.declaration.role}: {reason}"
    for each in parts:
        if "packages" in each.part and (missing := package_request(each.scope, each.part).missing(installed)):
            yield f"{each}: {', '.join(missing)} missing"


def steps(wanted: Wanted) -> Iterator[dict[str, Any]]:
    scope, part = wanted.scope, wanted.part
    for each in scope.each(part) if "module" in part else []:
        yield {
            "module": part["module"],
            "arguments": each.value(part.get("args", {})),
            "register": part.get("register"),
        }
    if "check" in part:
        yield {"module": "check", "arguments": {"script": scope.value(part["check"])}, "register": part.get("register")}
    for unit in scope.units(part):
        yield {"module": "daemon", "arguments": unit, "register": None}


def request(parts: list[Wanted]) -> dict[str, Any]:
    return {
        "steps": [{**step, "name": str(each)} for each in parts for step in steps(each)],
        "files": [
            path
            for each in parts
            for path in (*each.scope.paths(each.part), *each.scope.value(each.part.get("absent", [])))
        ],
        "blocks": [
            each.scope.value({key: block[key] for key in ("path", "marker")})
            for each in parts
            for block in each.part.get("blocks", [])
        ],
    }


def ask(calls: HostCalls, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Calls survey_host without logging, because both the question and the answer may hold secrets."""
    context = calls.action._connection._play_context
    was_hidden, context.no_log = context.no_log, True
    try:
        return calls.run(PREFIX + "survey_host", arguments, counts=False, no_log=True)
    finally:
        context.no_log = was_hidden


def judge(wanted: Wanted, answer: Mapping[str, Any], findings: Findings) -> None:
    scope, part = wanted.scope, wanted.part
    if "pending" in part and scope.holds(part["pending"]):
        findings.differences.append(str(wanted))
    for file in scope.files(part):
        if answer["files"].get(file.path) != file.fingerprint:
            findings.files.append((wanted, file))
            if part.get("needs_role"):
                findings.differences.append(f"{wanted}: {file.path}")
    findings.differences += [
        f"{wanted}: {path}" for path in scope.value(part.get("absent", [])) if path in answer["files"]
    ]
    for block in scope.blocks(part):
        if answer["blocks"][block["marker"]] != block["block"].rstrip("\n"):
            findings.differences.append(f"{wanted}: {block['path']}")
    findings.notes += scope.value(part.get("notes", []))


def compare(calls: HostCalls, parts: list[Wanted]) -> Findings:
    answer = ask(calls, request(parts))
    findings = Findings(list(answer["differences"]), [], answer["registered"], answer["remarks"])
    if not findings.differences:
        for each in parts:
            for name, value in findings.variables.items():
                each.scope.register(name, value)
            judge(each, answer, findings)
    return findings
