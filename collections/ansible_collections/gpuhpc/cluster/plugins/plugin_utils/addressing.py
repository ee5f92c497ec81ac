"""Chooses each host's name and address in the cluster, from its own interfaces and never from ansible_host."""

from __future__ import annotations

import ipaddress
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..module_utils.errors import ClusterError
from . import naming

Facts = Mapping[str, Any]
Network = ipaddress.IPv4Network
LOOPBACK = ipaddress.IPv4Interface("127.0.0.1/32")


def parse_subnet(subnet: str) -> Network | None:
    try:
        return Network(subnet.strip(), strict=False) if subnet else None
    except ValueError:
        raise ClusterError(f"slurm_subnet is {subnet!r:.80}. Set it to an IPv4 subnet, such as 10.0.0.0/24.") from None


def choose_address(
    facts: Facts, subnet: Network | None, hosts_by_network: Mapping[Network, int], recorded: str | None
) -> ipaddress.IPv4Interface | None:
    """A recorded address stays. Otherwise: a private subnet shared with peers, any shared one, the default route."""
    is_default = {ipaddress.IPv4Interface(entry["cidr"]): entry["default"] for entry in facts["addresses"]}

    def rank(interface: ipaddress.IPv4Interface) -> tuple[int, ...]:
        sharing, private = hosts_by_network[interface.network], not interface.ip.is_global
        return (str(interface.ip) == recorded, sharing > 1 and private, sharing, is_default[interface], private)

    return max((each for each in is_default if subnet is None or each.ip in subnet), key=rank, default=None)


def identities(
    facts_by_host: Mapping[str, Facts], inventory_names: list[str], controller: str, subnet_text: str
) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """The identity of each inspected host, and what stands in the way."""
    subnet = parse_subnet(subnet_text)
    recorded = facts_by_host[controller]["recorded_hosts"]
    hostnames = {host: facts["hostname"] for host, facts in facts_by_host.items()}
    names = naming.node_names(list(dict.fromkeys([*inventory_names, *hostnames])), hostnames, recorded)
    problems = naming.name_problems(names)
    hosts_by_network = Counter(
        network
        for facts in facts_by_host.values()
        for network in {ipaddress.IPv4Interface(entry["cidr"]).network for entry in facts["addresses"]}
    )
    result: dict[str, dict[str, Any]] = {}
    owners: dict[str, str] = {}
    for host, facts in facts_by_host.items():
        interface = choose_address(facts, subnet, hosts_by_network, recorded.get(names[host], {}).get("address"))
        if interface is None and subnet is None and len(names) == 1:
            interface = LOOPBACK
        if interface is None:
            seen = ", ".join(entry["cidr"] for entry in facts["addresses"]) or "none"
            problems.append(
                f"{host}: no IPv4 address fits {subnet or 'the cluster'} (`ip address` shows {seen}). "
                "Give it one, or correct slurm_subnet."
            )
            continue
        address = str(interface.ip)
        if owners.setdefault(address, host) != host:
            problems.append(
                f"{owners[address]}, {host}: both have {address}. List a machine once, or set slurm_subnet."
            )
        result[host] = {
            "name": names[host],
            "inventory_name": host,
            "hostname": facts["hostname"],
            "address": address,
            "network": str(subnet or interface.network),
            "in_dns": facts["dns_addresses"] == [address],
        }
    return result, problems
