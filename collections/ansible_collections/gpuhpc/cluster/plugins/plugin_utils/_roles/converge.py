"""Brings a host in line with parts of a declaration. What the inspection found right costs no call."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._report import journal
from .declarations import NODE_PROGRAM, PREFIX, Part
from .host_calls import HostCalls, Result
from .packages import PackageManager, Request
from .scope import File, Scope


def inspected_files(action: Any, task_vars: Mapping[str, Any]) -> Mapping[str, str]:
    """The fingerprints that this run's inspection read.

    The facts alone may come from a cache, and are another host's when the task is delegated.
    """
    if "common_inspected" not in task_vars or action._task.delegate_to:
        return {}
    return dict(task_vars["ansible_facts"]["gpuhpc"]["files"])


def package_request(scope: Scope, part: Part) -> Request:
    return Request(
        **scope.value({key: part[key] for key in ("packages", "repositories", "version", "relatives") if key in part})
    )


def written(file: File) -> journal.Change:
    """The summary's entry for a file. Several roles need the node program, and it is named once."""
    return (
        journal.Change("", "gpuhpc-node installed")
        if file.path == NODE_PROGRAM
        else journal.Change("written", file.path)
    )


class Converger:
    def __init__(self, calls: HostCalls, scope: Scope, tells: bool = True) -> None:
        self.calls, self.scope, self.tells = calls, scope, tells
        self.host = calls.task_vars["inventory_hostname"]
        self.inspected = inspected_files(calls.action, calls.task_vars)
        self.last: Result = {}

    def write(self, file: File) -> bool:
        return self.inspected.get(file.path) != file.fingerprint and self.calls.write(file)

    def remove_path(self, path: str) -> bool:
        return bool(self.calls.run("ansible.builtin.file", {"path": path, "state": "absent"})["changed"])

    def call_module(self, name: str, part: Part) -> list[journal.Change]:
        changes = []
        for scope in self.scope.each(part):
            self.last = self.calls.run(PREFIX + part["module"], scope.value(part.get("args", {})))
            if self.last.get("changed"):
                lines = [scope.value(part["says"])] if "says" in part else self.last.get("summary", [f"{name} changed"])
                changes += [journal.Change("", line) for line in lines]
        if "register" in part:
            self.scope.register(part["register"], self.last)
        return changes

    def apply(self, name: str, part: Part) -> None:
        scope, changes = self.scope, []
        if "packages" in part:
            installed = PackageManager(self.calls, scope.templar).install(package_request(scope, part))
            changes += [journal.Change("installed", package) for package in installed]
        changes += [written(file) for file in scope.files(part) if self.write(file)]
        changes += [
            journal.Change("removed", path) for path in scope.value(part.get("absent", [])) if self.remove_path(path)
        ]
        if "module" in part:
            changes += self.call_module(name, part)
        for block in scope.blocks(part):
            if self.calls.run("ansible.builtin.blockinfile", block)["changed"]:
                changes.append(journal.Change("edited", block["path"]))
        for unit in scope.units(part):
            if (result := self.calls.run(PREFIX + "daemon", unit))["changed"]:
                changes.append(journal.Change(result["outcome"], unit["name"]))
        if self.tells:
            self.report(part, changes)

    def report(self, part: Part, changes: list[journal.Change]) -> None:
        scope = self.scope
        host = journal.CLUSTER if "stage" in part else self.host
        if changes and "says" in part and "module" not in part:
            changes = [journal.Change("", scope.value(part["says"]))]
        journal.add_changes(host, scope.declaration.title, changes)
        if changes and "action" in part:
            journal.add([host], "action", part["action"])
        for note in scope.value(part.get("notes", [])):
            journal.add([host], "note", note)

    def remove(self, part: Part) -> None:
        """Stops a part's units and removes its files, whatever its condition says. Packages stay."""
        changes = []
        for unit in self.scope.units(part):
            arguments = {"name": unit["name"], "state": "stopped", "enabled": False}
            if self.calls.run("ansible.builtin.systemd_service", arguments)["changed"]:
                changes.append(journal.Change("stopped", unit["name"]))
        paths = [*part.get("leaves", []), *(path for path, _entry, _scope in self.scope.file_entries(part))]
        changes += [journal.Change("removed", path) for path in paths if self.remove_path(path)]
        journal.add_changes(self.host, self.scope.declaration.title, changes)
