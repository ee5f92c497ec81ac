"""Chooses each host's name and address in the cluster, from its own interfaces and never from ansible_host."""

from __future__ import annotations

import ipaddress
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ...module_utils._base.errors import ClusterError
from ...module_utils._base.fact_types import HostFacts
from . import naming

Network = ipaddress.IPv4Network
# A wider route leads to other people's networks too.
WIDEST_SUBNET = 16


def parse_subnet(subnet: str) -> Network | None:
    try:
        return Network(subnet.strip(), strict=False) if subnet else None
    except ValueError:
        raise ClusterError(f"slurm_subnet is {subnet!r:.80}. Set it to an IPv4 subnet, such as 10.0.0.0/24.") from None


class Link(NamedTuple):
    interface: ipaddress.IPv4Interface
    is_default: bool
    # What it reaches without the default route.
    networks: list[Network]

    def reaches(self, other: Link) -> bool:
        return any(other.interface.ip in network for network in self.networks)

    def meets(self, other: Link) -> bool:
        return self.reaches(other) and other.reaches(self)

    @property
    def is_private(self) -> bool:
        return not self.interface.ip.is_global

    @property
    def network(self) -> Network:
        """The link's subnet. Some clouds give a lone address, and route its subnet."""
        routed = [each for each in self.networks if self.interface.ip in each and WIDEST_SUBNET <= each.prefixlen < 32]
        own = self.interface.network
        return max(routed, key=lambda each: each.prefixlen, default=own) if own.prefixlen == 32 else own


LOOPBACK = Link(ipaddress.IPv4Interface("127.0.0.1/32"), False, [])


def links_of(facts: HostFacts, subnet: Network | None) -> list[Link]:
    result = []
    for entry in facts["addresses"]:
        interface = ipaddress.IPv4Interface(entry["cidr"])
        if subnet is None or interface.ip in subnet:
            result.append(
                Link(interface, entry["default"], [interface.network, *map(Network, entry.get("routes", []))])
            )
    return result


def choose_links(
    links: Mapping[str, list[Link]], controller: str, recorded: Mapping[str, str | None]
) -> dict[str, Link]:
    """Each host's link to the cluster.

    A recorded address stays. Else: a private network shared with the controller, any such, the default route.
    """
    holders = Counter(link.interface.ip for own in links.values() for link in own)

    def best(host: str, meetings: Callable[[Link], int]) -> Link:
        def rank(link: Link) -> tuple[int, ...]:
            address, met = link.interface.ip, meetings(link)
            is_recorded, is_own = str(address) == recorded[host], holders[address] == 1
            return is_recorded, is_own, met > 0 and link.is_private, met, link.is_default, link.is_private

        return max(links[host], key=rank)

    others = [own for host, own in links.items() if host != controller]
    if not links[controller]:
        return {host: best(host, lambda _link: 0) for host, own in links.items() if own}
    hub = best(controller, lambda link: sum(any(map(link.meets, own)) for own in others))
    return {host: hub if host == controller else best(host, hub.meets) for host, own in links.items() if own}


def identities(
    facts_by_host: Mapping[str, HostFacts], inventory_names: list[str], controller: str, subnet_text: str
) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """The identity of each inspected host, and what stands in the way."""
    subnet = parse_subnet(subnet_text)
    recorded = facts_by_host[controller]["recorded_hosts"]
    hostnames = {host: facts["hostname"] for host, facts in facts_by_host.items()}
    names = naming.node_names(list(dict.fromkeys([*inventory_names, *hostnames])), hostnames, recorded)
    current, problems = naming.current_names(names, facts_by_host, recorded)
    problems += naming.name_problems(names)
    chosen = choose_links(
        {host: links_of(facts, subnet) for host, facts in facts_by_host.items()},
        controller,
        {host: recorded[current[host]]["address"] if current[host] in recorded else None for host in facts_by_host},
    )
    result: dict[str, dict[str, Any]] = {}
    owners: dict[str, str] = {}
    in_run = {name for host in facts_by_host for name in (names[host], current[host])}
    absent = {record["address"]: name for name, record in recorded.items() if name not in in_run}
    for host, facts in facts_by_host.items():
        link = chosen.get(host, LOOPBACK if subnet is None and len(names) == 1 else None)
        if link is None:
            seen = ", ".join(entry["cidr"] for entry in facts["addresses"]) or "none"
            problems.append(
                f"{host}: no IPv4 address fits {subnet or 'the cluster'} (`ip address` shows {seen}). "
                "Give it one, or correct slurm_subnet."
            )
            continue
        address = str(link.interface.ip)
        if owners.setdefault(address, host) != host:
            problems.append(
                f"{owners[address]}, {host}: both have {address}. List a machine once, or set slurm_subnet."
            )
        if address in absent:
            problems.append(
                f"{host}: its address {address} is on record for {absent[address]}, and one machine must be one node. "
                f"List it once. If {absent[address]} has moved, include that in the run; if it is gone, use "
                "playbooks/remove.yml."
            )
        result[host] = {
            "name": current[host],
            "inventory_name": host,
            "hostname": facts["hostname"],
            "address": address,
            "network": str(subnet or link.network),
            "full_name": facts.get("full_name", ""),
            "in_dns": False,
        }
    return result, problems
