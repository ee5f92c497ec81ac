"""What users need to know of the cluster, from the controller's records."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from .._base import hostlist
from .._base.record_types import ClusterRecord, Found, HostRecord
from .._gpu import gpu_types, nvlink
from .._slurm_conf import conf_text, config_files, node_lines, partition_lines, topology_conf
from .._slurm_conf.conf_text import Settings
from .._slurm_conf.node_lines import Node
from .._slurm_conf.partition_lines import Partition
from . import guide_fabric

SHOWN_KEYS = ("Nodes", "MaxTime", "DefaultTime", "DefCpuPerGPU", "DefMemPerGPU", "PreemptMode", "GraceTime")
RESTRICTING_KEYS = ("AllowGroups", "AllowAccounts", "AllowQos", "AllocNodes")


def text_of(settings: Settings, key: str) -> str:
    return ",".join(settings.get(key.lower(), (key, []))[1])


def is_set(settings: Settings, key: str) -> bool:
    return text_of(settings, key).lower() in ("yes", "true", "1")


def describe_partition(partition: Partition, settings: Settings) -> dict[str, Any]:
    allowed = [text for key in RESTRICTING_KEYS if (text := text_of(settings, key)) and text.upper() != "ALL"]
    is_up = text_of(settings, "State").upper() in ("", "UP")
    is_closed = not is_up or is_set(settings, "RootOnly") or is_set(settings, "ReqResv")
    return {
        "name": partition.name,
        "description": partition.description,
        "max_gpus": partition.max_gpus,
        "is_preemptible": partition.is_preemptible,
        "is_default": is_set(settings, "Default"),
        "open_to": "nobody" if is_closed else "; ".join(allowed) or "all",
        **{key: text_of(settings, key) for key in SHOWN_KEYS},
    }


def describe_node(node: Node, found: Found, partitions: list[Partition]) -> dict[str, Any]:
    gpus = [
        {
            "model": gpu["name"].removeprefix("NVIDIA "),
            "memory_gb": gpu["memory_mib"] and gpu_types.nominal_memory_gb(gpu["memory_mib"]),
            "slices": sorted((each["profile"] for each in gpu.get("slices", [])), reverse=True),
        }
        for gpu in found["gpus"]
    ]
    return {
        "cpus": node.number("CPUs"),
        "memory_gb": partition_lines.memory_for_jobs(node) // 1024,
        "scratch_gb": node.number("TmpDisk", default=0) // 1024,
        "has_scratch": bool(node.number("TmpDisk", default=0)),
        "gpus": gpus,
        "nvlink": nvlink.groups_of(found),
        "gres": node.gpus,
        "shards_per_gpu": node.shards_per_gpu,
        "features": text_of(node.settings, "Features").split(","),
        "partitions": [partition.name for partition in partitions],
    }


def describe(cluster: ClusterRecord, records: Mapping[str, HostRecord]) -> dict[str, Any]:
    nodes = node_lines.compute_nodes(records)
    partitions = partition_lines.parse(cluster["partitions"])
    slurm_conf = conf_text.file_settings(config_files.render(cluster, records)["slurm.conf"])
    lines = zip(partitions, partition_lines.line_settings(partitions, nodes, slurm_conf))
    shown = [(partition, settings) for partition, settings in lines if not is_set(settings, "Hidden")]
    members = {partition.name: {node.name for node in partition.members(nodes.values())} for partition, _line in shown}
    alike: dict[str, list[str]] = {}
    for name, node in nodes.items():
        if own := [partition for partition, _line in shown if name in members[partition.name]]:
            alike.setdefault(json.dumps(describe_node(node, records[name]["found"], own)), []).append(name)
    described = [describe_partition(partition, settings) for partition, settings in shown]
    open_to_all = {each["name"]: list(members[each["name"]]) for each in described if each["open_to"] == "all"}
    return {
        "name": conf_text.value_of(slurm_conf, "ClusterName"),
        "has_accounting": config_files.uses_slurmdbd(slurm_conf),
        "partitions": described,
        "fabric": guide_fabric.describe(topology_conf.in_use(cluster, records, nodes), open_to_all),
        "node_types": [
            {**json.loads(kind), "nodes": hostlist.fold(names), "count": len(names)} for kind, names in alike.items()
        ],
    }
