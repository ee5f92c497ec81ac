"""Runs the cluster_services module with the units and files that the roles declare."""

from __future__ import annotations

from typing import Any

from ansible.plugins.action import ActionBase

from ..plugin_utils._roles import declarations


class ActionModule(ActionBase):
    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        arguments = {**declarations.to_uninstall(declarations.of_site()), **self._task.args}
        return dict(self._execute_module(module_args=arguments, task_vars=task_vars))
