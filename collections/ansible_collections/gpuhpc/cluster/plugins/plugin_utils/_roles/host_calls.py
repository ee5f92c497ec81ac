"""Lets one action run several modules on its host, and sums their results up."""

from __future__ import annotations

import posixpath
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ansible import constants

from .declarations import NODE_PROGRAM
from .scope import File

Result = dict[str, Any]


class CallError(Exception):
    def __init__(self, result: Result) -> None:
        super().__init__(result.get("msg"))
        self.result = result


class HostCalls:
    def __init__(self, action: Any, task_vars: Mapping[str, Any]) -> None:
        self.action, self.task_vars = action, task_vars
        self.is_check = bool(action._task.check_mode)
        self.changed = False
        self.diffs: list[Any] = []
        self.warnings: list[Any] = []

    def run(self, name: str, arguments: Mapping[str, Any], counts: bool = True, **keywords: Any) -> Result:
        """Runs a module or an action.

        `keywords` are those of a task. A call that does not count leaves the sum as it is.
        """
        action, plugins = self.action, self.action._shared_loader_obj.action_loader
        task = action._task.copy()
        task.action, task.args = name, dict(arguments)
        for keyword, value in keywords.items():
            setattr(task, keyword, value)
        plugin = plugins.get(
            name if plugins.has_plugin(name) else "ansible.legacy.normal",
            task=task,
            connection=action._connection,
            play_context=action._play_context,
            loader=action._loader,
            templar=action._templar,
            shared_loader_obj=action._shared_loader_obj,
        )
        result: Result = plugin.run(task_vars=self.task_vars)
        if result.get("failed") or result.get("rc", 0) != 0:
            raise CallError({**result, "failed": True})
        self.warnings += result.get("warnings", [])
        if counts and result.get("changed"):
            self.changed = True
            diff = result.get("diff") or []
            self.diffs += diff if isinstance(diff, list) else [diff]
        return result

    def write(self, file: File, counts: bool = True) -> bool:
        """Makes its folder too. Returns whether anything changed."""
        folder, name = posixpath.split(file.path)
        with tempfile.TemporaryDirectory(dir=constants.DEFAULT_LOCAL_TMP) as local:
            Path(local, name).write_bytes(file.content)
            arguments = {"src": f"{local}/{name}", "dest": f"{folder}/", "directory_mode": "0755"}
            arguments |= {"mode": file.mode, "owner": file.owner, "group": file.group}
            shows_diff = self.action._task.diff and file.path != NODE_PROGRAM and not file.secret
            result = self.run("ansible.legacy.copy", arguments, counts, diff=shows_diff)
        for diff in self.diffs:
            if diff.get("after_header") == f"{local}/{name}":
                diff["after_header"] = file.path
        return bool(result.get("changed"))

    def total(self, last: Mapping[str, Any] | None = None) -> Result:
        """The task's result: the sum of the calls, with the last module's values for a task that registers them."""
        last = last or {}
        own = {key: value for key, value in last.items() if key not in ("invocation", "skipped")}
        return {
            **own,
            "changed": self.changed or bool(last.get("changed")),
            "diff": self.diffs,
            "warnings": self.warnings,
        }
