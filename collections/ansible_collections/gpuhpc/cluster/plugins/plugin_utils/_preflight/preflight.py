"""Runs all preflight checks of a site, and says each finding once, with all the hosts that it concerns."""

from __future__ import annotations

import ipaddress
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...module_utils._base import listing
from ...module_utils._base.errors import ClusterError
from .._inventory import addressing
from .._inventory.site import Host, Site, cluster_members
from . import (
    container_checks,
    directory_checks,
    failover_checks,
    host_checks,
    monitoring_checks,
    setting_checks,
    sharing_checks,
    stack_checks,
    unity_checks,
)
from .stack_checks import Findings
from .unity_checks import MOST_HOSTS_NAMED


def listed(names: list[str]) -> str:
    return listing.first_of(names, MOST_HOSTS_NAMED)


def hosts_by_value(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, list[Any]]:
    result = defaultdict(list)
    for host, value in pairs:
        result[value].append(host)
    return result


def will_share_home(host: Host) -> bool:
    return bool(host.settings["nfs_enabled"] and host.settings["nfs_server"] and "/home" in host.settings["nfs_shares"])


def user_warnings(hosts: list[Host]) -> Iterator[str]:
    homes = [
        (host.name, host.facts["local_home"])
        for host in hosts
        if host.facts["local_home"] and not will_share_home(host)
    ]
    if len(hosts_by_value(homes)) > 1:
        yield (
            f"{listed([name for name, _home in homes])}: /home is not shared, so jobs will not find users' files. "
            "Set nfs_server, or mount one /home on all hosts."
        )
    users = hosts_by_value((host, host.facts["login_user"]["name"]) for host in hosts)
    for user, own in users.items():
        uids = hosts_by_value((host.name, host.facts["login_user"]["uid"]) for host in own)
        if len(uids) > 1:
            places = "; ".join(f"{uid} on {listed(holders)}" for uid, holders in uids.items())
            yield f"The uid of {user} differs ({places}), so that user's jobs will fail. Align it with `usermod -u`."


def network_warnings(hosts: list[Host], identities: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    exposed = [
        host.name
        for host in hosts
        if not host.facts["firewall"]
        and any(ipaddress.ip_interface(entry["cidr"]).ip.is_global for entry in host.facts["addresses"])
    ]
    if exposed:
        yield (
            f"{listed(exposed)}: a public address and no active firewalld or ufw, so anyone may reach Slurm's ports. "
            "Enable one of them and run again, or filter at your provider."
        )
    for hostname, names in hosts_by_value((host, each["hostname"]) for host, each in identities.items()).items():
        if len(names) > 1:
            yield f"{listed(names)}: all call themselves {hostname}, which misleads MPI. Change their host names."


def folded(texts_by_host: Mapping[str, list[str]]) -> list[str]:
    pairs = ((host, text) for host, texts in texts_by_host.items() for text in dict.fromkeys(texts))
    return [f"{listed(names)}: {text}" for text, names in hosts_by_value(pairs).items()]


def check_hosts(site: Site) -> Findings:
    by_host = stack_checks.check(site)
    for name, found in by_host.items():
        host = site.hosts[name]
        found.blockers[:0] = [*host_checks.blockers(host, site), *setting_checks.blockers(host, site)]
        found.warnings += [*setting_checks.warnings(host, site), *sharing_checks.warnings(host, site)]
        found.warnings += [*container_checks.warnings(host), *directory_checks.warnings(host)]
    return Findings(
        folded({name: found.blockers for name, found in by_host.items()}),
        folded({name: found.warnings for name, found in by_host.items()}),
        folded({name: found.choices for name, found in by_host.items()}),
    )


def check_images(hosts: Mapping[str, Host], groups: Mapping[str, list[str]]) -> Findings:
    findings = Findings()
    for name, host in hosts.items():
        own = check_hosts(Site({name: host}, name, groups, [name], is_image=True))
        findings.blockers += folded({name: host_checks.image_blockers(host, groups)}) + own.blockers
        findings.warnings += own.warnings
        findings.choices += own.choices
    return findings


def check(site: Site) -> Findings:
    if site.controller not in site.hosts:
        return Findings([f"{site.controller}: the controller could not be inspected. Fix the error above."])
    controller = site.hosts[site.controller]
    hosts = list(site.hosts.values())
    findings = check_hosts(site)
    if site.controller not in site.hosts_in_run and not controller.facts["recorded_controller"]:
        findings.blockers.append(f"{site.controller}: the controller is not set up yet. Add it to --limit.")
    try:
        identities, problems = addressing.identities(
            {host.name: host.facts for host in hosts},
            cluster_members(site.groups),
            site.controller,
            controller.settings["slurm_subnet"],
        )
    except ClusterError as error:
        identities, problems = {}, [f"{site.controller}: {error}"]
    findings.blockers += [
        *problems,
        *unity_checks.blockers(site, identities),
        *failover_checks.blockers(site, identities),
    ]
    findings.blockers += monitoring_checks.exposure_blockers(site, identities)
    findings.warnings += [*user_warnings(hosts), *network_warnings(hosts, identities), *failover_checks.warnings(site)]
    return findings
