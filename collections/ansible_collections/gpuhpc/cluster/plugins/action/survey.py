"""Runs one stage of site.yml's comparison of the hosts with the declarations."""

from __future__ import annotations

from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..module_utils._base.errors import ClusterError
from ..plugin_utils._roles.host_calls import CallError, HostCalls
from ..plugin_utils._survey import stages
from ..plugin_utils._survey.comparison import Findings

OPTIONS = {"stage": {"choices": ["before", "host", "after"], "required": True}}


class ActionModule(ActionBase):
    def survey(self, stage: str, calls: HostCalls, task_vars: Any) -> tuple[Findings, dict[str, Any]]:
        if stage == "before":
            return stages.before(calls, task_vars), {}
        first = task_vars["common_survey_before"]
        if first["differences"]:
            return Findings(list(first["differences"])), {}
        variables = {**task_vars, **first["variables"]}
        if stage == "host":
            return stages.host(calls, variables), {}
        by_host = {
            name: task_vars["hostvars"].raw_get(name)["common_survey_host"] for name in task_vars["ansible_play_batch"]
        }
        return stages.after(calls, variables, by_host)

    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        stage, calls = self.validate_argument_spec(OPTIONS)[1]["stage"], HostCalls(self, task_vars)
        try:
            findings, artifacts = self.survey(stage, calls, task_vars)
        except AnsibleConnectionFailure:
            raise
        except (AnsibleError, CallError, ClusterError) as error:
            findings, artifacts = Findings([f"it cannot be compared: {error}"]), {}
        if stage == "after" and findings.differences:
            Display().v(f"The roles run, because of: {'; '.join(findings.differences[:20])}")
        result = {
            **calls.total(),
            "differences": findings.differences,
            "variables": findings.variables,
            "remarks": findings.warnings,
            "notes": findings.notes,
        }
        if artifacts:
            result["ansible_stats"] = {"data": artifacts, "per_host": False, "aggregate": False}
        return result
