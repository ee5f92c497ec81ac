"""Preflight checks that what all hosts must share changes on all of them, or on none."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ...module_utils._base import listing
from ...module_utils._base.errors import ClusterError
from ...module_utils._slurm import munge_keys
from ...module_utils._slurm_conf import conf_text
from .._inventory.site import ROTATE, Host, Site
from . import failover_checks

MOST_HOSTS_NAMED = 8


def wanted_key(host: Host) -> str | None:
    # An invalid one has a blocker of its own.
    with suppress(ValueError):
        if host.settings["munge_enabled"] and host.settings["munge_key"]:
            return munge_keys.mark_of_setting(host.settings["munge_key"])
    return None


def odd_keys(site: Site) -> Iterator[str]:
    controller = site.hosts[site.controller]
    clusters = wanted_key(controller) or controller.facts["munge_key_mark"]
    if odd := [host.name for host in site.hosts.values() if wanted_key(host) not in (None, clusters)]:
        yield (
            f"{listing.first_of(odd, MOST_HOSTS_NAMED)}: munge_key is not the key of {site.controller}, which would "
            "cut it off. Set it once, for all hosts."
        )


def changed_settings(controller: Host) -> Iterator[str]:
    with suppress(ClusterError):
        sites = conf_text.settings("slurm_conf", controller.settings["slurm_conf"])
        for key, now in controller.facts["shared_settings"].items():
            if conf_text.value_of(sites, key) != now["value"] if key.lower() in sites else now["is_the_sites"]:
                yield key


def shared_changes(site: Site, identities: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    controller, address = site.hosts[site.controller], identities.get(site.controller, {}).get("address")
    facts, key = controller.facts, wanted_key(controller)
    if site.playbook == ROTATE or facts["has_unfinished_rotation"] or key not in (None, facts["munge_key_mark"]):
        yield "key"
    if failover_checks.is_changing(site, identities):
        yield "backup controller"
    if site.controller in site.hosts_in_run and controller.settings["slurm_enabled"]:
        yield from changed_settings(controller)
        old = (facts["recorded_controller"] or {"address": ""})["address"]
        if address != old and any(entry["cidr"].startswith(f"{old}/") for entry in facts["addresses"]):
            yield "address of the controller"


def other_name(controller: Host) -> Iterator[str]:
    with suppress(ClusterError):
        sites = conf_text.settings("slurm_conf", controller.settings["slurm_conf"])
        name = conf_text.value_of(sites, "ClusterName") or controller.settings["slurm_cluster_name"]
        if (kept := controller.facts["kept_settings"].get("slurm_cluster_name")) not in (None, name.lower()):
            yield f"{controller.name}: Slurm's saved state belongs to the cluster '{kept}'. Keep that name."


def blockers(site: Site, identities: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    yield from odd_keys(site)
    controller = site.hosts[site.controller]
    if not controller.facts["recorded_controller"] or controller.facts["takeover"]:
        return
    if controller.facts["known_nodes"]:
        yield from other_name(controller)
    recorded = {record["inventory_name"] for record in controller.facts["recorded_hosts"].values()}
    left_out = sorted((recorded & site.members | {site.controller}).difference(site.hosts_in_run))
    if left_out and (changes := list(shared_changes(site, identities))):
        yield (
            f"A new {', '.join(changes)} would cut off {listing.first_of(left_out, MOST_HOSTS_NAMED)}. "
            "All hosts must share it, so run this without --limit."
        )
