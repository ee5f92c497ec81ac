"""Filters for the collection's own roles. They may change in any release."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.module_utils.common.validation import check_type_list

from ..module_utils._accounting import accounting_settings, qos_settings
from ..module_utils._base.errors import ClusterError
from ..module_utils._gpu import nvlink
from ..module_utils._slurm import munge_keys
from ..module_utils._slurm_conf import cluster_addresses, conf_text
from ..plugin_utils._builds import (
    build_inputs,
    container_packages,
    mpich_plan,
    nccl_plan,
    slurm_plan,
    source_checks,
    validation_programs,
)
from ..plugin_utils._gpu_stack import cuda_choice, driver_plan, fleet
from ..plugin_utils._inventory import (
    addressing,
    backup_controller,
    directory_setting,
    fabric_maps,
    fact_packing,
    naming,
    saved_nodes,
    user_setting,
)
from ..plugin_utils._inventory.site import cluster_members
from ..plugin_utils._maintenance import maintenance_plan
from ..plugin_utils._mig import mig_setting
from ..plugin_utils._monitoring import alertmanager, idle_limits
from ..plugin_utils._preflight import sharing_checks
from ..plugin_utils._report import burn_in_table, run_summary
from ..plugin_utils._roles import contributions

Groups = Mapping[str, list[str]]


def identities(hosts: list[str], hostvars: Any, groups: Groups, controller: str, subnet: str) -> dict[str, Any]:
    facts = {host: fact_packing.of_host(hostvars, host) for host in [*hosts, controller]}
    result, problems = addressing.identities(facts, cluster_members(groups), controller, subnet)
    if problems:
        raise ClusterError("\n".join(problems))
    return result


def recorded_hosts(controller: str, hostvars: Any) -> dict[str, Any]:
    return dict(fact_packing.of_host(hostvars, controller).get("recorded_hosts", {}))


def new_addresses(known: Mapping[str, Any], controller: str, hostvars: Any) -> dict[str, str]:
    recorded = recorded_hosts(controller, hostvars)
    return {
        host: each["address"]
        for host, each in known.items()
        if host != controller and each["address"] != recorded.get(each["name"], {}).get("address")
    }


def renames(known: Mapping[str, Any], controller: str, hostvars: Any) -> dict[str, dict[str, str]]:
    return naming.renames({host: each["name"] for host, each in known.items()}, recorded_hosts(controller, hostvars))


def addresses(in_run: Mapping[str, Any], controller: str, hostvars: Any) -> dict[str, Any]:
    """All hosts' addresses, and the networks that hold them. Records speak for the hosts that this run leaves out."""
    known = {**{each["inventory_name"]: each for each in recorded_hosts(controller, hostvars).values()}, **in_run}
    return {
        "addresses": {host: each["address"] for host, each in known.items()},
        "sources": cluster_addresses.firewall_sources(known),
    }


def slurm_value(values: Mapping[str, Any], key: str, default: str) -> str:
    return conf_text.value_of(conf_text.settings(key, values), key) or default


def with_slurm_keys(text: str, values: Mapping[str, Any]) -> str:
    return conf_text.merge_into_file(text, conf_text.settings("the inventory", values))


def as_dict(planner: Callable[..., Any]) -> Callable[..., dict[str, Any]]:
    # Not asdict, whose deep copy fails on a list that came from a template.
    return lambda *arguments: dict(vars(planner(*arguments)))


def summarize_fleet(hosts: list[str], hostvars: Any) -> dict[str, Any]:
    facts = {host: found for host in hosts if (found := fact_packing.of_host(hostvars, host))}
    return fleet.summary(facts, {}, any(fleet.has_few_releases(hostvars[host]) for host in facts))


def builders(requests: list[Mapping[str, Any]]) -> dict[str, str]:
    """One host for each build, if possible not a compute node."""
    return {each["build"]: each["host"] for each in sorted(requests, key=lambda each: not each["is_compute"])}


def as_list(value: Any) -> list[str]:
    """A list of texts, also from the comma-separated text of INI files and surveys."""
    return [str(item).strip() for item in check_type_list(value or [])]


def folder_or_temporary(folder: str) -> str:
    """The folder, or else Ansible's temporary one, which it removes when the run ends."""
    # The config lookup would make a new one at each use.
    return str(Path(folder).expanduser().resolve() if folder else constants.DEFAULT_LOCAL_TMP)


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {
            "_accounts": accounting_settings.parse_accounts,
            "_addresses": addresses,
            "_alertmanager_settings": alertmanager.settings,
            "_apptainer_files": container_packages.apptainer,
            "_as_list": as_list,
            "_backup_controller": backup_controller.for_record,
            "_bare_checksum": build_inputs.bare_checksum,
            "_builders": builders,
            "_bundled": source_checks.resolve,
            "_burn_in_verdict": burn_in_table.judge,
            "_cluster_members": cluster_members,
            "_configuration_reports": run_summary.of_configuration,
            "_container_downloads": container_packages.downloads,
            "_cuda_series": cuda_choice.series_name,
            "_directory_keys": directory_setting.sssd_keys,
            "_driver_plan": as_dict(driver_plan.decide),
            "_enroot_files": container_packages.enroot,
            "_fleet": summarize_fleet,
            "_folder_or_temporary": folder_or_temporary,
            "_hosts_by_action": run_summary.hosts_by_action,
            "_identities": identities,
            "_idle_limits": idle_limits.parse,
            "_key_mark": munge_keys.mark_of_setting,
            "_maintenance_plan": as_dict(maintenance_plan.decide),
            "_mig_plan": mig_setting.plan,
            "_mpich_plan": as_dict(mpich_plan.decide),
            "_nccl_archive": nccl_plan.archive,
            "_nccl_download": nccl_plan.download,
            "_new_addresses": new_addresses,
            "_next_mapper": fabric_maps.next_mapper,
            "_nfs_shares": sharing_checks.shares,
            "_nvlink_summary": nvlink.summary,
            "_pem": directory_setting.pem,
            "_policy_keys": accounting_settings.slurm_keys,
            "_pyxis_files": container_packages.pyxis,
            "_qos": qos_settings.parse,
            "_recorded_hosts": recorded_hosts,
            "_renames": renames,
            "_runfile_in_bundle": source_checks.runfile_in_bundle,
            "_saved_records": saved_nodes.records,
            "_slurm_build": as_dict(slurm_plan.build),
            "_slurm_install": as_dict(slurm_plan.install),
            "_slurm_value": slurm_value,
            "_users": user_setting.parse,
            "_validation_programs": validation_programs.sources,
            "_with_cables": fabric_maps.with_cables,
            "_with_declared_keys": contributions.with_slurm_keys,
            "_with_slurm_keys": with_slurm_keys,
        }
