"""Gathers every host's variables and facts for the preflight checks."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..plugin_utils._inventory import fact_packing, typos
from ..plugin_utils._inventory.settings import RoleSettings
from ..plugin_utils._inventory.site import UPGRADE, Host, Site
from ..plugin_utils._preflight import inventory_checks, preflight
from ..plugin_utils._preflight.stack_checks import Findings


class ActionModule(ActionBase):
    _requires_connection = False

    def inspected(self, names: Iterable[str], hostvars: Mapping[str, Any], kept: Mapping[str, Any]) -> dict[str, Host]:
        role_settings = RoleSettings(self._loader)
        hosts = {}
        for name in dict.fromkeys(names):
            if facts := fact_packing.of_host(hostvars, name):
                hosts[name] = Host(name, facts, *role_settings.of_host(hostvars[name], kept))
        return hosts

    def check(self, stage: str, task_vars: Mapping[str, Any]) -> Findings:
        groups, hostvars, names = task_vars["groups"], task_vars["hostvars"], task_vars["ansible_play_hosts"]
        if stage == "inventory":
            return Findings(inventory_checks.blockers(groups, task_vars.get("awx_job_slice_count", 1)))
        if stage == "preview":
            own = hostvars[task_vars["inventory_hostname"]]
            variables = {name: own[name] for name in own if name.startswith("slurm_") and name != "slurm_preview_text"}
            return Findings(RoleSettings(self._loader).of_host(variables)[1])
        if stage == "image":
            return preflight.check_images(self.inspected(names, hostvars, {}), groups)
        controller = groups["slurm_controller"][0]
        playbook = task_vars.get("common_playbook", "site.yml")
        kept = dict(hostvars[controller]["ansible_facts"].get("gpuhpc", {}).get("kept_settings", {}))
        if playbook == UPGRADE:
            kept.pop("slurm_build_version", None)
        hosts = self.inspected([*names, controller], hostvars, kept)
        site = Site(hosts, controller, groups, set(task_vars["ansible_play_hosts_all"]), playbook=playbook)
        findings = preflight.check(site)
        typed = {variable for name in names for variable in hostvars[name]}
        # First, because such a name may be the cause of a blocker.
        findings.warnings[:0] = [
            *inventory_checks.warnings(groups),
            *typos.warnings(typed, RoleSettings(self._loader).options),
        ]
        return findings

    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        specification = {"stage": {"choices": ["inventory", "hosts", "image", "preview"], "required": True}}
        findings = self.check(self.validate_argument_spec(specification)[1]["stage"], task_vars)
        for warning in findings.warnings:
            Display().warning(warning)
        result = {"changed": False, "findings": {"passed": not findings.blockers, **asdict(findings)}}
        message = ["Nothing was changed. Fix these, then run again:", *(f"- {text}" for text in findings.blockers)]
        return {**result, "failed": True, "msg": "\n".join(message)} if findings.blockers else result
