"""Ansible's template action, left out when this run's inspection found the file right."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ansible.plugins.action import template

from ..module_utils._base.installed_files import fingerprint
from ..plugin_utils._roles.converge import inspected_files
from ..plugin_utils._roles.declarations import destination
from ..plugin_utils._roles.scope import rendered

OPTIONS = {
    "src": {"required": True},
    "dest": {"required": True},
    "mode": {"default": "0644"},
    "look_again": {"type": "bool", "default": False},
}


class ActionModule(template.ActionModule):
    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, Any]:
        options = self.validate_argument_spec(OPTIONS)[1]
        source, path = options["src"], destination(options["dest"], options)
        found = None if options.pop("look_again") else inspected_files(self, task_vars).get(path)
        template_path = Path(self._find_needle("templates", source))
        if found and found == fingerprint(rendered(self._templar, template_path), int(options["mode"], 8)):
            return {"changed": False, "dest": path}
        self._task.args = {**options, "owner": "root", "group": "root", "directory_mode": "0755"}
        result: dict[str, Any] = super().run(tmp, task_vars)
        return result
