"""What preflight knows of a site."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

CLUSTER_GROUPS = ("slurm_controller", "slurm_compute", "slurm_login")
UPGRADE, ADOPT = "playbooks/upgrade.yml", "playbooks/adopt.yml"


@dataclass(frozen=True)
class Host:
    name: str
    facts: Mapping[str, Any]
    # Role variables in their declared types. An invalid one has its default here, and a message in setting_errors.
    settings: Mapping[str, Any]
    setting_errors: list[str]


@dataclass(frozen=True)
class Site:
    # The hosts that answered, and the controller even when --limit leaves it out.
    hosts: Mapping[str, Host]
    controller: str
    groups: Mapping[str, list[str]]
    hosts_in_run: list[str]
    # A host that becomes an image is a site of its own, with everything installed.
    is_image: bool = False
    # Running upgrade.yml or adopt.yml is the consent to what they do.
    playbook: str = "site.yml"


def cluster_members(groups: Mapping[str, list[str]]) -> list[str]:
    return list(dict.fromkeys(host for group in CLUSTER_GROUPS for host in groups.get(group, [])))
