"""Filters for the collection's own roles. They may change in any release."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.module_utils.common.validation import check_type_list
from ansible.parsing.dataloader import DataLoader

from ..module_utils._accounting import accounting_settings
from ..module_utils._base.errors import ClusterError
from ..module_utils._gpu import nvlink
from ..module_utils._slurm_conf import cluster_addresses, conf_text
from ..plugin_utils._builds import build_inputs, bundle_contents, node_zipapp, source_checks
from ..plugin_utils._gpu_stack import cuda_choice, driver_plan, fleet
from ..plugin_utils._inventory import addressing, saved_nodes, user_setting
from ..plugin_utils._inventory.settings import RoleSettings
from ..plugin_utils._inventory.site import cluster_members
from ..plugin_utils._mig import mig_setting
from ..plugin_utils._preflight import sharing_checks
from ..plugin_utils._report import run_summary


def identities(
    hosts: list[str], hostvars: Mapping[str, Any], groups: Mapping[str, list[str]], controller: str, subnet: str
) -> dict[str, Any]:
    facts = {host: hostvars[host]["ansible_facts"]["gpuhpc"] for host in [*hosts, controller]}
    result, problems = addressing.identities(facts, cluster_members(groups), controller, subnet)
    if problems:
        raise ClusterError("\n".join(problems))
    return result


def new_addresses(
    hosts: list[str], hostvars: Mapping[str, Any], groups: Mapping[str, list[str]], controller: str, subnet: str
) -> dict[str, str]:
    recorded = hostvars[controller]["ansible_facts"]["gpuhpc"]["recorded_hosts"]
    return {
        host: each["address"]
        for host, each in identities(hosts, hostvars, groups, controller, subnet).items()
        if host != controller and each["address"] != recorded.get(each["name"], {}).get("address")
    }


def peers_of(
    hosts: list[str], hostvars: Mapping[str, Any], groups: Mapping[str, list[str]], controller: str, subnet: str
) -> dict[str, Any]:
    """Records speak for the hosts that this run leaves out."""
    recorded = hostvars[controller]["ansible_facts"]["gpuhpc"]["recorded_hosts"].values()
    known = {each["inventory_name"]: each for each in recorded} | identities(
        hosts, hostvars, groups, controller, subnet
    )
    return {
        "addresses": {host: each["address"] for host, each in known.items()},
        "sources": cluster_addresses.firewall_sources(known),
    }


def slurm_value(values: Mapping[str, Any], key: str, default: str) -> str:
    return conf_text.value_of(conf_text.settings(key, values), key) or default


def with_slurm_keys(text: str, values: Mapping[str, Any]) -> str:
    return conf_text.merge_into_file(text, conf_text.settings("the inventory", values))


def plan_driver(facts: Mapping[str, Any], settings: Mapping[str, Any], is_image: bool) -> dict[str, Any]:
    return asdict(driver_plan.decide(facts, settings, is_image))


def summarize_fleet(hosts: list[str], hostvars: Mapping[str, Any]) -> dict[str, Any]:
    facts = {host: hostvars[host]["ansible_facts"].get("gpuhpc") for host in hosts}
    facts = {host: found for host, found in facts.items() if found}
    return fleet.summary(facts, {}, any(fleet.has_few_releases(hostvars[host]) for host in facts))


def bundle_contents_for(hosts: list[str], hostvars: Mapping[str, Any]) -> dict[str, list[Any]]:
    role_settings = RoleSettings(DataLoader())
    settings_by_host = {}
    for host in hosts:
        settings_by_host[host], errors = role_settings.of_host(hostvars[host])
        if errors:
            raise ClusterError(f"{host}: {' '.join(errors)}")
    return bundle_contents.of_all(settings_by_host)


def as_list(value: Any) -> list[str]:
    """INI files and surveys give lists as comma-separated text."""
    return [str(item).strip() for item in check_type_list(value or [])]


def folder_or_temporary(folder: str) -> str:
    """Ansible removes its temporary folder when the run ends. The config lookup would make a new one at each use."""
    return str(Path(folder).expanduser().resolve() if folder else constants.DEFAULT_LOCAL_TMP)


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {
            "_accounts": accounting_settings.parse_accounts,
            "_as_list": as_list,
            "_bare_checksum": build_inputs.bare_checksum,
            "_build_key": build_inputs.build_key,
            "_bundle_contents": bundle_contents_for,
            "_bundled": source_checks.resolve,
            "_cluster_members": cluster_members,
            "_cuda_series": cuda_choice.series_name,
            "_driver_plan": plan_driver,
            "_fleet": summarize_fleet,
            "_folder_or_temporary": folder_or_temporary,
            "_has_quota": accounting_settings.has_quota,
            "_hosts_by_action": run_summary.hosts_by_action,
            "_identities": identities,
            "_mig_plan": mig_setting.plan,
            "_new_addresses": new_addresses,
            "_nfs_shares": sharing_checks.shares,
            "_node_zipapp": node_zipapp.write,
            "_node_zipapp_is_installed": node_zipapp.is_installed,
            "_nvlink_summary": nvlink.summary,
            "_peers": peers_of,
            "_prebuilt_packages": build_inputs.prebuilt_packages,
            "_run_summary": run_summary.summarize,
            "_runfile_in_bundle": source_checks.runfile_in_bundle,
            "_saved_records": saved_nodes.records,
            "_slurm_value": slurm_value,
            "_users": user_setting.parse,
            "_with_slurm_keys": with_slurm_keys,
        }
