"""Renders the controller's configuration files from the records."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from .._base.errors import ClusterError
from .._base.record_types import ClusterRecord, HostRecord
from . import (
    cluster_addresses,
    conf_text,
    controllers,
    fabric_manifest,
    gres_lines,
    job_submit,
    node_lines,
    node_manifest,
    partition_lines,
    private_shm,
    site_keys,
    sockets,
    topology_conf,
)
from .conf_text import Settings

GENERATED_FILES = ("slurm.conf", "cgroup.conf", "gres.conf")
LARGEST_EXTRA_FILE = 4 << 20


def cluster_settings(slurm_conf: Mapping[str, Any]) -> Settings:
    settings = conf_text.settings("slurm_conf", slurm_conf)
    for key, variable in (("NodeName", "slurm_node_conf"), ("PartitionName", "slurm_partitions")):
        if key.lower() in settings:
            raise ClusterError(f"slurm_conf cannot set {key}, whose lines are generated. Use {variable}.")
    return settings


def extra_files(files: Mapping[str, Any]) -> dict[str, str]:
    for name, content in files.items():
        if name in (*GENERATED_FILES, job_submit.SITES_SCRIPT, node_manifest.NAME) or not re.fullmatch(
            r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}", str(name)
        ):
            raise ClusterError(f"slurm_extra_files: {name!r:.80} is generated or no plain file name. Choose another.")
        if not isinstance(content, str) or len(content) > LARGEST_EXTRA_FILE:
            raise ClusterError(f"slurm_extra_files: {name} needs its content as text of up to 4 MB.")
    return {name: content.rstrip("\n") + "\n" for name, content in files.items()}


def uses_slurmdbd(settings: Settings) -> bool:
    return (conf_text.value_of(settings, "AccountingStorageType") or "").endswith("slurmdbd")


def tracked_resources(nodes: Mapping[str, node_lines.Node]) -> list[str]:
    types = sorted({name for node in nodes.values() for name in node.gpus if name})
    has_shards = any(node.gpus and node.shards_per_gpu for node in nodes.values())
    return ["gres/gpu", *(f"gres/gpu:{name}" for name in types), *(["gres/shard"] if has_shards else [])]


def render(cluster: ClusterRecord, records: Mapping[str, HostRecord]) -> dict[str, str]:
    base = cluster["base_files"]
    sites = cluster_settings(cluster["slurm_conf"])
    base_text = site_keys.without_rivals(base["slurm.conf"], sites)
    ours = conf_text.file_settings(base_text)
    settings = site_keys.beside_ours(ours, sites)
    nodes = node_lines.compute_nodes(records, measures_scratch="tmpfs" not in sites)
    if not nodes:
        raise ClusterError("No compute node has a record yet. Run again with at least one host of slurm_compute.")
    partitions = partition_lines.parse(cluster["partitions"])
    extras = extra_files(cluster["extra_files"])
    merged = conf_text.file_settings(conf_text.merge_into_file(base_text, settings))
    scripts = job_submit.files(base.get(job_submit.SCRIPT), partitions, nodes, extras, merged)
    namespaces = {} if private_shm.is_the_sites(sites, extras) else private_shm.files(records, merged)
    needed = {**({"JobSubmitPlugins": "lua"} if scripts else {}), **(private_shm.KEYS if namespaces else {})}
    fabric = topology_conf.in_use(cluster, records, nodes)
    needed |= topology_conf.keys(cluster, fabric) | controllers.keys(cluster, sites)
    if any(partition.is_preemptible for partition in partitions):
        needed |= {key: value for key, value in partition_lines.PREEMPTION.items() if key.lower() not in merged}
    if uses_slurmdbd(merged):
        needed["AccountingStorageTRES"] = ",".join(tracked_resources(nodes))
    if rule := sockets.cluster_rule(records, sockets.rule_in(conf_text.value_of(settings, "SlurmdParameters"))):
        needed["SlurmdParameters"] = rule
    head = conf_text.merge_into_file(base_text, conf_text.merged(settings, conf_text.settings("nodes", needed)))
    slurm_conf = [
        head,
        f"# For the nodes' health checks and /etc/hosts\nInclude {node_manifest.NAME}\n",
        "# Nodes, from `slurmd -C` and NVML",
        *node_lines.lines(nodes),
        "\n# Partitions",
        *partition_lines.lines(partitions, nodes, conf_text.file_settings(head)),
    ]
    cgroup_settings = conf_text.settings("slurm_cgroup_conf", cluster["cgroup_conf"])
    programs = site_keys.dispatched_programs(ours, sites)
    manifest = node_manifest.render(records, cluster_addresses.hosts_lines(records), programs)
    return {
        "slurm.conf": "\n".join(slurm_conf) + "\n",
        "cgroup.conf": conf_text.merge_into_file(base["cgroup.conf"], cgroup_settings),
        "gres.conf": base["gres.conf"] + gres_lines.render(records),
        node_manifest.NAME: manifest + fabric_manifest.render(cluster, records) + topology_conf.gap_lines(fabric),
        **topology_conf.files(fabric),
        **namespaces,
        **extras,
        **scripts,
    }


def ports(slurm_conf: str) -> dict[str, str | None]:
    settings = conf_text.file_settings(slurm_conf)
    slurmdbd = conf_text.value_of(settings, "AccountingStoragePort") or "6819"
    return {
        "slurmdbd": slurmdbd if uses_slurmdbd(settings) else None,
        "slurmctld": conf_text.value_of(settings, "SlurmctldPort") or "6817",
        "slurmd": conf_text.value_of(settings, "SlurmdPort") or "6818",
        "srun": conf_text.value_of(settings, "SrunPortRange"),
    }
