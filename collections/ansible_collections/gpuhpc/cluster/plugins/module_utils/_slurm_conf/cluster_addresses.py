"""What each host needs to know of the others: names and addresses."""

from __future__ import annotations

import ipaddress
from collections import Counter
from collections.abc import Mapping

from .._base import hostlist
from .._base.record_types import HostRecord


def hosts_lines(records: Mapping[str, HostRecord]) -> list[str]:
    """For /etc/hosts. MPI reaches a peer by its own host name, so that is listed too, unless it is ambiguous.

    Hosts that DNS knows are listed too: a resolver may answer from this very file, and another host's may differ.
    The full name comes first, so that `hostname --fqdn` stays as it is.
    """
    labels = ({record["name"], short_hostname(record)} for record in records.values())
    uses = Counter(label for own in labels for label in own)
    lines = []
    for record in map(records.__getitem__, hostlist.ordered(records)):
        if record["in_dns"] and short_hostname(record) == record["name"]:
            continue
        own_names = [record["hostname"], short_hostname(record)] if uses[short_hostname(record)] == 1 else []
        names = [
            name
            for name in dict.fromkeys([record.get("full_name"), *own_names, record["name"]])
            if name and not name.startswith("localhost")
        ]
        if names:
            lines.append(" ".join([record["address"], *names]))
    return lines


def short_hostname(record: HostRecord) -> str:
    return str(record["hostname"].partition(".")[0])


def firewall_sources(records: Mapping[str, HostRecord]) -> list[str]:
    """The networks that the firewall admits.

    A private subnet is opened whole, for nodes added later. A public one is shared with strangers.
    """
    return sorted(
        {
            f"{record['address']}/32" if ipaddress.ip_address(record["address"]).is_global else record["network"]
            for record in records.values()
            if record["address"]
        }
    )


def job_networks(records: Mapping[str, HostRecord]) -> list[str]:
    """The addresses of compute nodes and login hosts and no others, in as few networks as hold them."""
    hosts = [record for record in records.values() if record["found"] or record["wanted"].get("login", True)]
    networks = (ipaddress.IPv4Network(record["address"]) for record in hosts if record["address"])
    return list(map(str, ipaddress.collapse_addresses(networks)))
