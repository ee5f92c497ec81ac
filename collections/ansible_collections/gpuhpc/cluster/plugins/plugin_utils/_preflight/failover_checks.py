"""Preflight checks of a second controller, and of the backups that go to another host."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ...module_utils._base.errors import ClusterError
from ...module_utils._slurm_conf import conf_text, controllers
from .._builds.source_checks import PLAIN_PATH, require
from .._inventory.site import ADOPT, Host, Site

# Below that, a busy storage would stop the primary.
LEAST_TAKEOVER_SECONDS = 15


def is_changing(site: Site, identities: Mapping[str, Mapping[str, Any]]) -> bool:
    """Whether this run would add, replace or take away the backup controller."""
    recorded, name = site.hosts[site.controller].facts["recorded_backup"], site.backup_controller
    if name and name in identities and recorded:
        return bool(identities[name]["address"] != recorded["address"])
    return bool(name) != bool(recorded)


def check_settings(controller: Host) -> None:
    settings, recorded = controller.settings, controller.facts["recorded_backup"]
    require(settings, "failover_folder", PLAIN_PATH, "a folder on storage that both controllers mount")
    if recorded and recorded["folder"] != settings["failover_folder"].rstrip("/"):
        raise ClusterError(
            f"The state is in {recorded['folder']}. For another failover_folder, first run site.yml without the group "
            "slurm_backup_controller."
        )
    sites = conf_text.settings("slurm_conf", settings["slurm_conf"])
    if "slurmctldhost" in sites:
        raise ClusterError("slurm_conf sets SlurmctldHost, which is generated for two controllers. Remove that key.")
    if controllers.takeover_seconds(sites) < LEAST_TAKEOVER_SECONDS:
        raise ClusterError(f"With a backup controller, SlurmctldTimeout must be at least {LEAST_TAKEOVER_SECONDS}.")


def blockers(site: Site, identities: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    for host in site.hosts.values():
        if host.facts["lacks_shared_folder"] and site.runs_slurmctld(host.name):
            yield f"{host.name}: the shared storage with the cluster's records is not mounted. Mount it."
    if not (name := site.backup_controller):
        return
    try:
        check_settings(site.hosts[site.controller])
    except ClusterError as error:
        yield f"{site.controller}: {error}"
    if site.playbook == ADOPT:
        yield f"{name}: adopt the cluster first, and add the backup controller afterwards."
    if is_changing(site, identities) and name not in site.hosts:
        yield f"{name}: a new backup controller must be in the run, and answer."
    hostnames = [
        site.hosts[each].facts["hostname"].partition(".")[0] for each in (site.controller, name) if each in site.hosts
    ]
    if len(set(hostnames)) < len(hostnames):
        yield f"{name}: it has the primary's host name, by which slurmctld knows its part. Change one."


def warnings(site: Site) -> Iterator[str]:
    settings = site.hosts[site.controller].settings
    serves_home = settings["nfs_server"] == site.controller and "/home" in map(str, settings["nfs_shares"])
    if site.backup_controller and serves_home and settings["nfs_enabled"]:
        yield f"{site.controller} serves /home, so jobs would hang without it, whatever the backup controller does."


def check_backup_host(host: Host, site: Site) -> None:
    name = host.settings["daily_backup_host"]
    require(host.settings, "daily_backup_minutes", r"[0-9]|[1-5][0-9]|60", "a number up to 60")
    require(host.settings, "daily_backup_address", r"(\w[\w.-]*)?", "a host's name or address")
    if name and name not in site.groups["all"]:
        raise ClusterError(f"daily_backup_host is {name!r:.80}, which the inventory lacks. List it there, in no group.")
    if name == site.controller or name in site.user_hosts:
        raise ClusterError(
            f"daily_backup_host is {name}. A backup holds the cluster's keys, so choose a host that is not the "
            "controller, and that no user logs in to or runs jobs on."
        )
    has_default = site.backup_controller and site.backup_controller not in site.user_hosts
    if host.settings["daily_backup_minutes"] and not (name or has_default):
        raise ClusterError("daily_backup_minutes needs daily_backup_host, the host that gets those backups.")
