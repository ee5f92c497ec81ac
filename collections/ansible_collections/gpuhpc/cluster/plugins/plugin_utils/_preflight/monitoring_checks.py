"""Preflight checks of the roles gpu_usage and monitoring."""

from __future__ import annotations

import ipaddress
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from ...module_utils._base.errors import ClusterError
from .._builds.source_checks import require, require_own_port
from .._inventory.site import Host, Site
from .._monitoring import idle_limits

Settings = Mapping[str, Any]
PORTS = ("gpu_usage_port", "monitoring_exporter_port", "monitoring_prometheus_port", "monitoring_alertmanager_port")


def check_port(settings: Settings, controller: Settings, name: str) -> None:
    require_own_port(settings, name, [settings[each] for each in PORTS])
    if settings[name] != controller[name]:
        raise ClusterError(f"{name} differs from the controller's. Set it for all hosts.")


def check_idle_limits(settings: Settings) -> None:
    partitions = list(map(str, settings["slurm_partitions"]))
    if unknown := sorted(idle_limits.parse(settings["gpu_usage_idle_limits"]).keys() - set(partitions)):
        raise ClusterError(
            f"gpu_usage_idle_limits names {unknown[0]!r:.80}, which is no partition. Use {', '.join(partitions)}."
        )


def check_collector(name: str, controller: Settings) -> None:
    if not controller["gpu_usage_enabled"]:
        raise ClusterError(f"{name} needs gpu_usage_enabled on the controller. Set both for all hosts.")


def check_sources(settings: Settings) -> None:
    if not settings["slurm_enabled"]:
        raise ClusterError("monitoring_enabled needs slurm_enabled, which chooses each host's address.")
    if not settings["health_metrics_folder"]:
        raise ClusterError("monitoring_enabled needs a health_metrics_folder, through which the GPUs' metrics go.")


def exposure_blockers(site: Site, identities: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    """The node exporter asks for no password."""
    for name, identity in identities.items():
        if (host := site.hosts.get(name)) and host.settings["monitoring_enabled"]:
            is_filtered = host.facts["firewall"] and host.settings["slurm_manage_firewall"]
            if ipaddress.ip_address(identity["address"]).is_global and not is_filtered:
                yield (
                    f"{name}: with monitoring_enabled, anyone could read its metrics at the public address "
                    f"{identity['address']}. Enable firewalld or ufw, or set slurm_subnet to a private network."
                )


def checks(host: Host, site: Site) -> dict[str, list[Callable[[], object]]]:
    settings, controller = host.settings, site.hosts[site.controller].settings
    return {
        "gpu_usage_enabled": [
            partial(check_port, settings, controller, PORTS[0]),
            partial(check_collector, "gpu_usage_enabled", controller),
            *([partial(check_idle_limits, settings)] if site.runs_slurmctld(host.name) else []),
        ],
        "monitoring_enabled": [
            *(partial(check_port, settings, controller, name) for name in PORTS[1:]),
            partial(check_collector, "monitoring_enabled", controller),
            partial(check_sources, settings),
            *(
                partial(require, settings, f"monitoring_{name}", r"[1-9]\d{0,3}", "a number from 1 to 9999")
                for name in ("scrape_seconds", "retention_days", "retention_gb")
            ),
        ],
    }
