"""Runs the host_facts module, and adds how far the host's clock is from the control machine's."""

from __future__ import annotations

import time
from typing import Any

from ansible.plugins.action import ActionBase

from ..plugin_utils.naming import name_from_inventory


class ActionModule(ActionBase):
    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        host = self._task.delegate_to or task_vars["inventory_hostname"]
        arguments = {"dns_name": name_from_inventory(host), **self._task.args}
        result: dict[str, Any] = self._execute_module(module_args=arguments, task_vars=task_vars)
        if not result.get("failed"):
            facts = result["ansible_facts"]["gpuhpc"]
            facts["clock_offset"] = round(facts.pop("time") - time.time())
        return result
