"""Finds in the records which nodes are near each other: under one switch, or in one NVLink domain."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from .._base import hostlist, listing
from .._base.record_types import HostRecord, Port

Records = Mapping[str, HostRecord]
UNPLACED = "unplaced"
MOST_TOLD = 4


class Group(NamedTuple):
    """A leaf or a block."""

    name: str
    nodes: list[str]
    # The names of the switches that were merged into it.
    switches: Sequence[str] = ()
    # In a fabric of three levels, the switch between it and the root.
    pod: str = ""


class Topology(NamedTuple):
    is_blocks: bool
    groups: list[Group]

    def __str__(self) -> str:
        return listing.first_of([f"{each.name} has {hostlist.fold(each.nodes)}" for each in self.groups], MOST_TOLD)


def merged(switches_by_member: Mapping[str, frozenset[str]]) -> list[list[str]]:
    """Groups the members that are cabled to the same switches.

    The most usual cablings found the groups. Any other joins the one that it shares most with, so that a stray
    cable moves no other node.
    """
    alike = defaultdict(list)
    for member, switches in switches_by_member.items():
        alike[switches].append(member)
    groups: list[list[str]] = []
    owners: dict[str, int] = {}
    for switches, members in sorted(alike.items(), key=lambda each: (-len(each[1]), -len(each[0]), min(each[1]))):
        if shared := Counter(owners[switch] for switch in sorted(switches) if switch in owners):
            groups[shared.most_common(1)[0][0]] += members
        else:
            owners.update(dict.fromkeys(switches, len(groups)))
            groups.append(members)
    return in_order(groups)


def in_order(groups: Collection[list[str]]) -> list[list[str]]:
    by_first = {names[0]: names for names in map(hostlist.ordered, groups)}
    return [by_first[first] for first in hostlist.ordered(by_first)]


def cabled_rails(record: HostRecord) -> list[Port]:
    return [port for port in record["found"].get("ports", []) if port["is_rail"] and "switch" in port]


def usual_uplinks(ports: Sequence[Port]) -> frozenset[str]:
    """Without those that only a stray cable leads to."""
    counts = Counter(each for port in ports for each in port.get("uplinks", []))
    return frozenset(each for each, count in counts.items() if 2 * count > max(counts.values()))


def with_pods(leaves: list[Group], rails: Mapping[str, list[Port]]) -> list[Group]:
    uplinks = {leaf.name: usual_uplinks([port for name in leaf.nodes for port in rails[name]]) for leaf in leaves}
    pods = merged({name: above for name, above in uplinks.items() if above})
    if not 1 < len(pods) < sum(map(len, pods)):
        return leaves
    pod_of = {name: f"pod{number}" for number, names in enumerate(pods, 1) for name in names}
    return [leaf._replace(pod=pod_of.get(leaf.name, "")) for leaf in leaves]


def tree(records: Records) -> Topology | None:
    rails = {name: cabled_rails(record) for name, record in records.items() if record["found"]}
    groups = merged({name: frozenset(port["switch"] for port in own) for name, own in rails.items() if own})
    if len(groups) < 2:
        return None
    leaves = [
        Group(
            f"leaf{number}",
            names,
            sorted({port["switch_name"] or port["switch"] for name in names for port in rails[name]}),
        )
        for number, names in enumerate(groups, 1)
    ]
    unplaced = hostlist.ordered(name for name, own in rails.items() if not own)
    return Topology(False, with_pods(leaves, rails) + ([Group(UNPLACED, unplaced)] if unplaced else []))


def domains(records: Records) -> dict[str, list[str]]:
    """The nodes of each NVLink domain that spans nodes.

    A lone HGX board may report a domain too. So a domain of one counts only as the rest of a rack like the others.
    """
    members = defaultdict(list)
    for name, record in records.items():
        if domain := record["found"].get("nvlink_domain"):
            members[domain].append(name)
    models = {domain: records[names[0]]["found"]["pci_gpus"][:1] for domain, names in members.items()}
    spanning = [models[domain] for domain, names in members.items() if len(names) > 1]
    return {domain: names for domain, names in members.items() if models[domain] in spanning}


def straddling(records: Records, partitions: Mapping[str, Collection[str]]) -> list[str]:
    """The partitions that rule out blocks. Slurm would never use those of their nodes that are in none."""
    found = domains(records)
    inside = {name for names in found.values() for name in names} if len(found) > 1 else set()
    return [name for name, nodes in partitions.items() if not inside.isdisjoint(nodes) and not inside.issuperset(nodes)]


def find(records: Records, partitions: Mapping[str, Collection[str]]) -> Topology | None:
    """`partitions` has the nodes of each."""
    if len(found := domains(records)) < 2 or straddling(records, partitions):
        return tree(records)
    return Topology(True, [Group(f"block{number}", names) for number, names in enumerate(in_order(found.values()), 1)])
