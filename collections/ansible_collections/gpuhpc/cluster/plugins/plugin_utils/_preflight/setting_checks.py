"""Preflight checks of one host's variables, beyond their types. Each check raises ClusterError."""

from __future__ import annotations

import base64
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from ...module_utils._base.errors import ClusterError
from ...module_utils._gpu import gpu_types
from ...module_utils._scratch import disk_identity
from ...module_utils._slurm import job_losses
from ...module_utils._slurm_conf import conf_reader, conf_text, config_files, node_lines, partition_lines, site_keys
from .._builds import nccl_plan
from .._builds.source_checks import PLAIN_PATH, check_tarball, local_file, require, require_each, require_percent
from .._inventory import naming
from .._inventory.site import Host, Site
from .._mig import mig_setting
from . import (
    container_checks,
    directory_checks,
    failover_checks,
    health_checks,
    monitoring_checks,
    rest_checks,
    sharing_checks,
    version_checks,
)

Settings = Mapping[str, Any]


def check_munge_key(settings: Settings) -> None:
    try:
        size = len(base64.b64decode("".join(settings["munge_key"].split()), validate=True))
    except ValueError:
        size = 0
    if settings["munge_key"] and not 32 <= size <= 1024:
        raise ClusterError("munge_key is not 32 to 1024 bytes in base64. Make one with `openssl rand -base64 128`.")


def future_nodes(site: Site) -> set[str]:
    """The names that slurm.conf will have after this run."""
    recorded = site.hosts[site.controller].facts["recorded_hosts"]
    hostnames = {name: host.facts["hostname"] for name, host in site.hosts.items()}
    names = naming.node_names(list(site.hosts), hostnames, recorded)
    computes = set(site.groups.get("slurm_compute", []))
    return {*recorded, *names.values()} - {name for host, name in names.items() if host not in computes}


def check_partitions(settings: Settings, site: Site) -> None:
    conf = config_files.cluster_settings(settings["slurm_conf"])
    known = {"ALL", *future_nodes(site), *(line.split()[0] for line in site_keys.items(conf, "NodeSet"))}
    for partition in partition_lines.parse(settings["slurm_partitions"]):
        if unknown := [group for group in partition.groups if group not in site.groups]:
            raise ClusterError(
                f"slurm_partitions.{partition.name} names the group {unknown[0]}, which the inventory lacks. "
                f"It has: {', '.join(site.groups)}."
            )
        # An included file may define further nodes and sets.
        if (strangers := partition.listed_nodes - known) and "include" not in conf:
            raise ClusterError(
                f"slurm_partitions.{partition.name} names the node {min(strangers)!r:.80}, which is neither a compute "
                "node of this run nor on record. Correct the name, or use `groups`."
            )


def warnings(host: Host, site: Site) -> Iterator[str]:
    if host.name != site.controller or not host.settings["slurm_enabled"]:
        return
    # Those are blockers.
    with suppress(ClusterError):
        conf = config_files.cluster_settings(host.settings["slurm_conf"])
        files = config_files.extra_files(host.settings["slurm_extra_files"])
        included = "".join(files.get(name.rpartition("/")[2], "") for name in site_keys.items(conf, "Include"))
        yield from site_keys.warnings(conf, conf_reader.parse(included))


def checks(host: Host, site: Site) -> list[Callable[[], object]]:
    settings = host.settings
    plain_path = (PLAIN_PATH, "an absolute path without spaces")
    by_switch: dict[str, list[Callable[[], object]]] = {
        "slurm_build_enabled": [partial(version_checks.check_slurm_build, host, site)],
        "mpich_enabled": [
            partial(require, settings, "mpich_version", r"\d[\w.]*", "a version, such as 5.0.2"),
            partial(check_tarball, settings, "mpich"),
            partial(require, settings, "mpich_cuda_architectures", r"auto|\d{2,3}(, ?\d{2,3})*", "auto or 80,90"),
            partial(require, settings, "mpich_ucx", f"auto|embedded|{PLAIN_PATH}", "auto, embedded or a folder"),
        ],
        "mig_enabled": [partial(mig_setting.plan, host.facts, settings["mig"], settings["mig_strategy"])],
        "health_enabled": health_checks.checks(host, site),
        "daily_backup_enabled": [
            partial(require, settings, "daily_backup_time", r"([01]?\d|2[0-3]):[0-5]\d", 'a time, such as "03:30"'),
            partial(require, settings, "daily_backup_kept", r"[1-9]\d{0,3}", "a number from 1 to 9999"),
            partial(require, settings, "daily_backup_folder", *plain_path),
        ],
        "nccl_enabled": [partial(nccl_plan.check, host.facts, settings)],
        "directory_uri": [partial(directory_checks.check, settings)],
        "slurm_rest_enabled": [partial(rest_checks.check, host)] if site.runs_slurmctld(host.name) else [],
        "munge_enabled": [partial(check_munge_key, settings)],
        "lmod_enabled": [
            partial(require_each, settings, "lmod_default_modules", r"\w[\w.+/-]*", "module names"),
            partial(require_each, settings, "lmod_extra_paths", PLAIN_PATH, "absolute paths without spaces"),
        ],
        "nvidia_repository_enabled": [
            partial(require, settings, "nvidia_repository_url", r"(https?|file)://[^\s#]+", "an address"),
            partial(require, settings, "nvidia_repository_key", r"([0-9A-Fa-f] {0,2}){40}|", "a key's 40 hex digits"),
        ],
        "ephemeral_disk_enabled": [
            partial(disk_identity.clean_names, settings["ephemeral_disk_device"]),
            partial(require, settings, "ephemeral_disk_required", r"(?i)auto|true|false|yes|no", "auto, true or false"),
            partial(require, settings, "ephemeral_disk_mount_point", *plain_path),
        ],
        "slurm_enabled": [
            partial(node_lines.site_settings, settings["slurm_node_conf"]),
            partial(gpu_types.normalized_aliases, settings["slurm_gpu_aliases"]),
            partial(require, settings, "slurm_reserved_memory_mb", r"auto|\d+", "auto or a number of MB"),
            partial(require, settings, "slurm_gpu_shards", r"\d{1,3}", "a number from 0 to 999"),
            partial(job_losses.parse_ids, settings["slurm_accept_job_loss"]),
            partial(health_checks.check_burn_in, settings),
            partial(require_percent, settings, "fabric_test_percent"),
            partial(require_each, settings, "slurm_time_servers", r"[\w.:-]+", "host names"),
        ],
        **sharing_checks.checks(host, site),
        **container_checks.checks(host, site),
        **monitoring_checks.checks(host, site),
    }
    if settings["maintain_tasks"]:
        by_switch["maintain_tasks"] = [partial(local_file, "maintain_tasks", settings["maintain_tasks"])]
    if settings["mpich_prefix"]:
        by_switch["mpich_enabled"].append(partial(require, settings, "mpich_prefix", *plain_path))
    if host.name == site.controller:
        by_switch["daily_backup_enabled"].append(partial(failover_checks.check_backup_host, host, site))
        by_switch["slurm_enabled"] += [
            partial(require, settings, "slurm_cluster_name", r"[a-z][a-z0-9_-]{0,39}", "a short word in lower case"),
            partial(check_partitions, settings, site),
            partial(config_files.cluster_settings, settings["slurm_conf"]),
            partial(conf_text.settings, "slurm_cgroup_conf", settings["slurm_cgroup_conf"]),
            partial(config_files.extra_files, settings["slurm_extra_files"]),
        ]
    return [check for switch, role_checks in by_switch.items() if settings[switch] for check in role_checks]


def blockers(host: Host, site: Site) -> list[str]:
    found = list(host.setting_errors)
    for check in checks(host, site):
        try:
            check()
        except ClusterError as error:
            found.append(str(error))
    return found
