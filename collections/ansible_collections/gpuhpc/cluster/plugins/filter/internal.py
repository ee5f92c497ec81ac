"""Filters for the collection's own roles. They may change in any release."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.module_utils.common.validation import check_type_list

from ..module_utils import gpu_support
from ..module_utils.errors import ClusterError
from ..plugin_utils import addressing, build_inputs, saved_nodes
from ..plugin_utils.site import cluster_members


def identities(
    hosts: list[str], hostvars: Mapping[str, Any], groups: Mapping[str, list[str]], controller: str, subnet: str
) -> dict[str, Any]:
    facts = {host: hostvars[host]["ansible_facts"]["gpuhpc"] for host in [*hosts, controller]}
    result, problems = addressing.identities(facts, cluster_members(groups), controller, subnet)
    if problems:
        raise ClusterError("\n".join(problems))
    return result


def cuda_release(hosts: list[Mapping[str, Any]]) -> str:
    present = [(facts["pci_gpus"], facts["driver"]["version"]) for facts in hosts]
    recorded = [
        (host["pci_gpus"], host["driver_version"]) for facts in hosts for host in facts["recorded_hosts"].values()
    ]
    return gpu_support.cuda_for_all(present + recorded)


def as_list(value: Any) -> list[str]:
    """INI files and surveys give lists as comma-separated text."""
    return [str(item).strip() for item in check_type_list(value or [])]


def folder_or_temporary(folder: str) -> str:
    """Ansible removes its temporary folder when the run ends. The config lookup would make a new one at each use."""
    return str(Path(folder).expanduser().resolve() if folder else constants.DEFAULT_LOCAL_TMP)


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {
            "_as_list": as_list,
            "_bare_checksum": build_inputs.bare_checksum,
            "_build_key": build_inputs.build_key,
            "_cuda_release": cuda_release,
            "_folder_or_temporary": folder_or_temporary,
            "_identities": identities,
            "_kernel_modules": gpu_support.kernel_modules,
            "_prebuilt_packages": build_inputs.prebuilt_packages,
            "_saved_records": saved_nodes.records,
        }
