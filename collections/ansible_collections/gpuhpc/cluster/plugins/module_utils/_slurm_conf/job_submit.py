"""Gives job_submit.lua the facts by which it judges requests: the GPUs, slices and cap of each partition."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from .._base import hostlist
from .._gpu import gpu_types
from .node_lines import Node
from .partition_lines import Partition

SCRIPT = "job_submit.lua"
SITES_SCRIPT = "job_submit_site.lua"
HEADER = "-- Written by gpuhpc.cluster"


def lua(value: Any) -> str:
    """Names of nodes, partitions and types are plain ASCII, which JSON and Lua quote alike."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"[{lua(key)}] = {lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "{" + ", ".join(map(lua, value)) + "}"
    return json.dumps(value)


def slice_facts(nodes: Iterable[Node]) -> dict[str, Any]:
    nodes = [node for node in nodes if node.gpus]
    return {
        "plain_types": sorted({name for node in nodes for name in node.plain_gpus}),
        "slice_types": sorted({name for node in nodes for name in node.slice_types}),
        "sliced_nodes": [hostlist.fold(names)] if (names := [each.name for each in nodes if each.slice_types]) else [],
        "has_unsliced_node": any(not node.slice_types for node in nodes),
    }


def offer(nodes: Iterable[Node]) -> str:
    counts = Counter(gpu_types.gres(node.gpus) for node in nodes if node.gpus)
    return "; ".join(f"{gres} on {count} node{'s' if count > 1 else ''}" for gres, count in counts.items()) or "no GPUs"


def kinds(nodes: Iterable[Node]) -> list[dict[str, Any]]:
    alike: dict[str, dict[str, Any]] = {}
    for node in nodes:
        kind = {
            "gpus": node.gpus,
            "gpu_count": node.gpu_count,
            "plain_count": sum(node.plain_gpus.values()),
            "sockets": node.sockets,
        }
        alike.setdefault(lua(kind), {**kind, "node_count": 0})["node_count"] += 1
    return list(alike.values())


def facts_of(partition: Partition, nodes: list[Node]) -> dict[str, Any]:
    return {
        **slice_facts(nodes),
        **({} if partition.max_gpus is None else {"max_gpus": partition.max_gpus}),
        "is_exclusive": partition.is_exclusive,
        "node_count": len(nodes),
        "kinds": kinds(nodes),
        "offer": offer(nodes),
    }


def files(
    body: str | None, partitions: list[Partition], nodes: Mapping[str, Node], extra_files: Mapping[str, str]
) -> dict[str, str]:
    """Our job_submit.lua and the site's. Slurm loads one script, so ours calls the other."""
    if body is None:
        return {}
    sliced = {name: list(node.plain_gpus) for name, node in nodes.items() if node.slice_types}
    sites = {SITES_SCRIPT: extra_files[SCRIPT]} if SCRIPT in extra_files else {}
    facts = {
        "partitions": {each.name: facts_of(each, each.members(nodes.values())) for each in partitions},
        "plain_types_of_sliced_node": sliced,
        "has_site_script": bool(sites),
    }
    lines = [f"{HEADER}. Give rules of your own as {SCRIPT} in slurm_extra_files."]
    lines += [f"local {name} = {lua(value)}" for name, value in facts.items()]
    return {SCRIPT: "\n".join([*lines, "", body]), **sites}
