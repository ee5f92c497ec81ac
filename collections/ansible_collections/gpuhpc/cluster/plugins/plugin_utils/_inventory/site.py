"""What preflight knows of a site."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...module_utils._base.fact_types import HostFacts
from .naming import name_from_inventory

CLUSTER_GROUPS = ("slurm_controller", "slurm_backup_controller", "slurm_compute", "slurm_login")
UPGRADE, ADOPT, ROTATE = "playbooks/upgrade.yml", "playbooks/adopt.yml", "playbooks/rotate_key.yml"


@dataclass(frozen=True)
class Host:
    name: str
    facts: HostFacts
    # Role variables in their declared types. An invalid one has its default here, and a message in setting_errors.
    settings: Mapping[str, Any]
    setting_errors: list[str]


@dataclass(frozen=True)
class Site:
    # The hosts that answered, and the controller even when --limit leaves it out.
    hosts: Mapping[str, Host]
    controller: str
    groups: Mapping[str, list[str]]
    hosts_in_run: Collection[str]
    # A host that becomes an image is a site of its own, with everything installed.
    is_image: bool = False
    # Running upgrade.yml or adopt.yml is the consent to what they do.
    playbook: str = "site.yml"

    @cached_property
    def members(self) -> set[str]:
        return set(cluster_members(self.groups))

    @cached_property
    def members_by_label(self) -> dict[str | None, str]:
        return {name_from_inventory(name.lower()): name for name in reversed(cluster_members(self.groups))}

    @cached_property
    def backup_controller(self) -> str | None:
        return next(iter(self.groups.get("slurm_backup_controller", [])), None)

    def runs_slurmctld(self, name: str) -> bool:
        return name in (self.controller, self.backup_controller)

    @cached_property
    def login_hosts(self) -> set[str]:
        return set(self.groups.get("slurm_login", []))

    @cached_property
    def user_hosts(self) -> set[str]:
        return self.login_hosts.union(self.groups.get("slurm_compute", []))

    @cached_property
    def known_nodes(self) -> set[str]:
        return set(self.hosts[self.controller].facts["known_nodes"])


def cluster_members(groups: Mapping[str, list[str]]) -> list[str]:
    return list(dict.fromkeys(host for group in CLUSTER_GROUPS for host in groups.get(group, [])))
