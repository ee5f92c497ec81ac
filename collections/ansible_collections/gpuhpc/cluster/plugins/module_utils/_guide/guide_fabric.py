"""The guide's section on the network between the nodes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .._base import hostlist
from .._slurm_conf.topology import UNPLACED, Topology
from .guide_blocks import Block, Command, Diagram, Heading, Paragraph

Facts = Mapping[str, Any]


def describe(found: Topology | None, partitions: Mapping[str, Sequence[str]]) -> dict[str, Any] | None:
    """`partitions` has the nodes of those that are open to all."""
    if not found:
        return None
    pairs = (
        name
        for name, nodes in partitions.items()
        if any(len(set(nodes).intersection(each.nodes)) > 1 for each in found.groups if each.name != UNPLACED)
    )
    return {
        "is_blocks": found.is_blocks,
        "largest": max(len(each.nodes) for each in found.groups if each.name != UNPLACED),
        "partition": next(pairs, None),
        "groups": [{"name": each.name, "nodes": hostlist.fold(each.nodes), "pod": each.pod} for each in found.groups],
    }


def branches(children: Sequence[Sequence[str]]) -> Iterator[str]:
    for number, (first, *rest) in enumerate(children, 1):
        yield f"+-- {first}"
        yield from (f"{' ' if number == len(children) else '|'}   {line}" for line in rest)


def diagram(fabric: Facts) -> Diagram:
    pods = defaultdict(list)
    for group in fabric["groups"]:
        pods[group["pod"]].append([f"{group['name']}: {group['nodes']}"])
    top = pods.pop("", [])
    children = [[pod, *branches(leaves)] for pod, leaves in pods.items()] + top
    return Diagram("\n".join(["network" if fabric["is_blocks"] else "root", *branches(children)]))


def section(facts: Facts) -> Iterator[Block]:
    if not (fabric := facts.get("fabric")):
        return
    yield from (Heading("Jobs on several nodes"), diagram(fabric))
    if fabric["is_blocks"]:
        option = "--segment=2"
        yield Paragraph(
            f"NVLink joins the GPUs of each block. A job of up to {fabric['largest']} nodes waits for room in one "
            "block, and a larger one for as few blocks as can hold it. With --segment=N, only each N of its nodes "
            "must share a block:"
        )
    else:
        option = "--switches=1"
        yield Paragraph(
            "Nodes under one leaf reach each other fastest, and a job gets those whenever a leaf has room. With "
            "--switches=1 it waits for that, by default for five minutes at most:"
        )
    if fabric["partition"]:
        yield Command(f"srun --partition={fabric['partition']} --nodes=2 {option} hostname")
    yield Paragraph(
        "Each task is told its node's adapters in NCCL_IB_HCA and NCCL_SOCKET_IFNAME, unless you set those."
    )
