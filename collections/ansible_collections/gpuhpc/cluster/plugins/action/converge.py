"""Applies parts of the calling role's declaration."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ..module_utils._base.errors import ClusterError
from ..plugin_utils._roles import declarations
from ..plugin_utils._roles.converge import Converger
from ..plugin_utils._roles.host_calls import CallError, HostCalls
from ..plugin_utils._roles.scope import Scope

OPTIONS = {
    "parts": {"type": "list", "elements": "str"},
    "remove": {"type": "bool", "default": False},
    "tell": {"type": "bool", "default": True},
}


class ActionModule(ActionBase):
    def converge(self, converger: Converger, names: list[str] | None, remove: bool) -> None:
        scope, declaration = converger.scope, converger.scope.declaration
        applies = remove or scope.applies(declaration.content)
        for name in names or [name for name, part in declaration.parts.items() if "stage" not in part]:
            if name not in declaration.parts:
                raise ClusterError(f"The declaration of {declaration.role} has no part {name}.")
            part = declaration.parts[name]
            if remove:
                converger.remove(part)
            elif (applies or "stage" in part) and scope.applies(part):
                converger.apply(name, part)

    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        options, calls = self.validate_argument_spec(OPTIONS)[1], HostCalls(self, task_vars)
        try:
            declaration = declarations.load(Path(task_vars["role_path"]).name)
            converger = Converger(calls, Scope(declaration, self._templar, task_vars), options["tell"])
            self.converge(converger, options["parts"], options["remove"])
        except CallError as error:
            return calls.total(error.result)
        except ClusterError as error:
            raise AnsibleActionFail(str(error)) from None
        return calls.total(converger.last)
