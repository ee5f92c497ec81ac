"""Writes a topology in Slurm's terms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping

from .._base import hostlist
from .._base.record_types import ClusterRecord
from . import partition_lines, topology
from .conf_text import Settings
from .node_lines import Node
from .topology import Records, Topology

NAME = "topology.conf"
SITES_NAMES = (NAME, "topology.yaml")
HEADER = "# Written by gpuhpc.cluster"
GAP = "gpuhpc-gap"


def is_the_sites(sites: Settings, extra_files: Collection[str]) -> bool:
    return "topologyplugin" in sites or any(name in extra_files for name in SITES_NAMES)


def partitions_of(cluster: ClusterRecord, nodes: Mapping[str, Node]) -> dict[str, list[str]]:
    return {
        each.name: [node.name for node in each.members(nodes.values())]
        for each in partition_lines.parse(cluster["partitions"])
    }


def in_use(cluster: ClusterRecord, records: Records, nodes: Mapping[str, Node]) -> Topology | None:
    return topology.find(records, partitions_of(cluster, nodes)) if cluster.get("follows_fabric") else None


def gaps(found: Topology | None) -> dict[str, list[str]]:
    """By block, the made-up nodes that fill it to the size of the largest.

    Slurm 24.11 stops at a block below the base size. With a smaller base, it would split a job for a whole rack.
    """
    blocks = found.groups if found and found.is_blocks else []
    size = max((len(block.nodes) for block in blocks), default=0)
    return {
        block.name: [f"{GAP}{number}-{each}" for each in range(len(block.nodes) + 1, size + 1)]
        for number, block in enumerate(blocks, 1)
    }


def gap_lines(found: Topology | None) -> str:
    names = [name for own in gaps(found).values() for name in own]
    return f"NodeName={hostlist.fold(names)} State=FUTURE\n" if names else ""


def block_lines(found: Topology) -> list[str]:
    fill = gaps(found)
    lines = [f"BlockName={each.name} Nodes={hostlist.fold(each.nodes + fill[each.name])}" for each in found.groups]
    return [*lines, f"BlockSizes={max(len(each.nodes) for each in found.groups)}"]


def switch_lines(found: Topology) -> list[str]:
    lines, children = [], defaultdict(list)
    for leaf in found.groups:
        lines += [f"# {', '.join(leaf.switches)}"] if leaf.switches else []
        lines.append(f"SwitchName={leaf.name} Nodes={hostlist.fold(leaf.nodes)}")
        children[leaf.pod].append(leaf.name)
    top = children.pop("", [])
    lines += [f"SwitchName={pod} Switches={hostlist.fold(names)}" for pod, names in children.items()]
    return [*lines, f"SwitchName=root Switches={hostlist.fold([*children, *top])}"]


def files(found: Topology | None) -> dict[str, str]:
    if not found:
        return {}
    lines = block_lines(found) if found.is_blocks else switch_lines(found)
    return {NAME: "\n".join([f"{HEADER}. A topology.conf in slurm_extra_files takes its place.", *lines, ""])}


def keys(cluster: ClusterRecord, found: Topology | None) -> dict[str, str]:
    return {
        **({"TopologyPlugin": "topology/block" if found.is_blocks else "topology/tree"} if found else {}),
        **({"SwitchType": "switch/nvidia_imex"} if cluster.get("imex_peers") else {}),
    }
