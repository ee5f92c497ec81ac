"""Writes down what the declarations want of a host, as site.yml's survey sees them."""

import json
from pathlib import Path

from ansible.plugins.action import ActionBase
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._roles.converge import package_request
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._roles.host_calls import HostCalls
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._survey import comparison


def items(wanted):
    scope, part = wanted.scope, wanted.part
    yield from (("package", name) for name in (package_request(scope, part).packages if "packages" in part else []))
    yield from (("file", file.path) for file in scope.files(part))
    yield from (("absent", path) for path in scope.value(part.get("absent", [])))
    yield from (("block", f"{block['path']} {block['marker']}") for block in scope.blocks(part) if block["block"])
    yield from (("unit", unit["name"]) for unit in scope.units(part))
    if part.keys() & {"module", "check", "pending"}:
        yield "procedure", str(wanted)


class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        results = [task_vars[f"common_survey_{stage}"]["variables"] for stage in ("before", "host")]
        calls = HostCalls(self, task_vars)
        scopes = comparison.scopes_of_play(calls, {**task_vars, **results[0], **results[1]})
        parts = [each for scope in scopes for each in comparison.host_parts(calls, scope)]
        if task_vars["inventory_hostname"] in task_vars["groups"]["slurm_controller"]:
            parts += [each for stage in ("before", "after") for each in comparison.controller_parts(scopes, stage)]
        roles = self._task.args["roles"]
        found = [item for each in parts if not roles or each.scope.declaration.role in roles for item in items(each)]
        Path(self._task.args["folder"], task_vars["inventory_hostname"]).write_text(json.dumps(found))
        return {"changed": False}
