"""Ansible's template action, left out when this run's inspection found the file right."""

from __future__ import annotations

import posixpath
from typing import Any

from ansible.plugins.action import template
from ansible.template import trust_as_template

from ..module_utils._base.installed_files import fingerprint

OPTIONS = {
    "src": {"required": True},
    "dest": {"required": True},
    "mode": {"default": "0644"},
    "look_again": {"type": "bool", "default": False},
}


class ActionModule(template.ActionModule):
    def inspected(self, path: str, task_vars: Any) -> str | None:
        """The facts alone may come from a cache, and are another host's when the task is delegated."""
        if "_common_inspected" not in task_vars or self._task.delegate_to:
            return None
        found: dict[str, str] = task_vars["ansible_facts"]["gpuhpc"]["files"]
        return found.get(path)

    def rendered(self, source: str) -> bytes:
        """Not by the template lookup, which copies every variable for each file."""
        text = trust_as_template(self._loader.get_text_file_contents(self._find_needle("templates", source)))
        result = self._templar.template(text, escape_backslashes=False)
        return b"" if result is None else str(result).encode()

    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, Any]:
        options = self.validate_argument_spec(OPTIONS)[1]
        source, dest = options["src"], options["dest"]
        path = dest + posixpath.basename(source) if dest.endswith("/") else dest
        found = None if options.pop("look_again") else self.inspected(path, task_vars)
        if found and found == fingerprint(self.rendered(source), int(options["mode"], 8)):
            return {"changed": False, "dest": path}
        self._task.args = {**options, "owner": "root", "group": "root", "directory_mode": "0755"}
        result: dict[str, Any] = super().run(tmp, task_vars)
        return result
