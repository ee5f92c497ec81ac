"""Turns records into slurm.conf's NodeName lines."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .._base import hostlist
from .._base.errors import ClusterError
from .._base.record_types import HostRecord
from .._gpu import gpu_types, nvlink
from . import conf_text, slurmd_c
from .conf_text import Settings

# Changing one of these under a running job aborts it.
SHAPE_KEYS = (*slurmd_c.NUMBERS, "Sockets", "Gres", "CoreSpecCount", "CpuSpecList", "MemSpecLimit", "Parameters")


@dataclass(frozen=True)
class Node:
    name: str
    address: str
    groups: list[str]
    settings: Settings
    gpus: dict[str, int]
    # Those of its types that a request without a type must not get.
    slice_types: set[str]
    shards_per_gpu: int

    @property
    def gpu_count(self) -> int:
        return sum(self.gpus.values())

    @property
    def plain_gpus(self) -> dict[str, int]:
        return {name: count for name, count in self.gpus.items() if name not in self.slice_types}

    def number(self, key: str, default: int = 1) -> int:
        return int(conf_text.value_of(self.settings, key) or default)

    @property
    def sockets(self) -> int:
        return self.number("Sockets", default=self.number("Boards") * self.number("SocketsPerBoard"))

    @property
    def cpu_counts(self) -> tuple[int, int, int]:
        """Sockets, cores and threads. Slurm lets a CPU be any of those, and corrects another count to the last."""
        cores = self.sockets * self.number("CoresPerSocket")
        return self.sockets, cores, cores * self.number("ThreadsPerCore")

    @property
    def cpus(self) -> int:
        return self.number("CPUs") if self.number("CPUs") in self.cpu_counts else self.cpu_counts[-1]

    @property
    def cpus_per_core(self) -> int:
        return max(self.cpus // self.cpu_counts[1], 1)

    @property
    def cpus_for_jobs(self) -> int:
        """The CPUs less those of the specialized cores, which Slurm reserves whole."""
        listed = conf_text.value_of(self.settings, "CpuSpecList")
        cores = {int(cpu) // self.cpus_per_core for cpu in hostlist.expand(f"[{listed}]")} if listed else set()
        return self.cpus - (len(cores) or self.number("CoreSpecCount", default=0)) * self.cpus_per_core

    @property
    def shape(self) -> list[str | None]:
        return [conf_text.value_of(self.settings, key) for key in SHAPE_KEYS]


def rounded_down(megabytes: int) -> int:
    """Rounds down by under 2%, so that hosts that differ by a few MB share a line."""
    step = 1 << max(megabytes.bit_length() - 7, 0)
    return megabytes // step * step


def usable_memory_mb(total_mb: int, reserved_mb: int | None = None) -> int:
    """RealMemory, which leaves room for the system and for drift."""
    if reserved_mb is not None:
        if not 0 <= reserved_mb < total_mb:
            raise ClusterError(f"slurm_reserved_memory_mb is {reserved_mb}, of {total_mb} MB in all. Set a part of it.")
        return total_mb - reserved_mb
    return rounded_down(total_mb - min(max(total_mb * 3 // 100, 1024), total_mb // 8))


def site_settings(values: Mapping[str, Any]) -> Settings:
    settings = conf_text.settings("slurm_node_conf", values)
    if "nodename" in settings or "nodeaddr" in settings:
        raise ClusterError("slurm_node_conf cannot set NodeName or NodeAddr. Rename the host, or set slurm_subnet.")
    for key in (*slurmd_c.NUMBERS, "Sockets", "CoreSpecCount", "MemSpecLimit"):
        if not (value := conf_text.value_of(settings, key) or "1").isdecimal() or not int(value):
            raise ClusterError(f"slurm_node_conf: {key} is {value!r}. Give a positive whole number.")
    if not re.fullmatch(
        r"\d{1,5}(-\d{1,5})?(,\d{1,5}(-\d{1,5})?)*", conf_text.value_of(settings, "CpuSpecList") or "0"
    ):
        raise ClusterError("slurm_node_conf: CpuSpecList is no list of CPUs. Write it like 0-1,32-33.")
    if "feature" in settings:
        settings["features"] = settings.pop("feature")
    return settings


def from_record(record: HostRecord, measures_scratch: bool = True) -> Node:
    """The node as slurm.conf will have it.

    Slurm holds TmpDisk against TmpFS, which is our scratch unless the site has set its own.
    """
    found, wanted = record["found"], record["wanted"]
    shards = wanted.get("gpu_shards", 0)
    try:
        gpus = gpu_types.configured_counts(found["detected_gpus"], wanted["gpu_aliases"])
        models = [
            gpu_types.default_type(name) for name in found["detected_gpus"] if name not in gpu_types.UNNAMED_TYPES
        ]
        # Slurm spreads them evenly over the node's GPUs and slices.
        all_shards = f",shard:{shards * sum(gpus.values())}" if gpus and shards else ""
        features = gpu_types.features(found["gpus"], found.get("mig_layout", "")) + nvlink.features(found)
        ours = {
            **found["geometry"],
            "RealMemory": usable_memory_mb(found["geometry"]["RealMemory"], wanted["reserved_memory_mb"]),
            # The next file system on the disk may be a little smaller, and Slurm rejects a node that has less.
            "TmpDisk": rounded_down(found.get("scratch_mb", 0) * 97 // 100) * measures_scratch or "",
            "Gres": gpu_types.gres(gpus) + all_shards,
            "Features": ",".join(features or models),
        }
        sites = site_settings(wanted["node_conf"])
    except ClusterError as error:
        raise ClusterError(f"{record['inventory_name']}: {error}") from None
    if "sockets" in sites:
        del ours["Boards"], ours["SocketsPerBoard"]
    settings = conf_text.merged(conf_text.settings(record["name"], ours), sites)
    strategy = wanted.get("mig_strategy", "mixed")
    slices = gpu_types.types_to_ask_by_name(found["detected_gpus"], wanted["gpu_aliases"], strategy)
    node = Node(record["name"], record["address"], wanted["groups"], settings, gpus, slices, shards)
    if "cpus" not in sites:
        settings["cpus"] = ("CPUs", [str(node.cpu_counts[-1])])
    return node


def refuse_corrections(node: Node) -> None:
    """Refuses a CPU count that Slurm would correct.

    For a new record only: a stored one must stay readable, so that it can be replaced.
    """
    if node.number("CPUs") != node.cpus:
        sockets, cores, threads = node.cpu_counts
        raise ClusterError(
            f"slurm_node_conf: Slurm would reset CPUs={node.number('CPUs')} to {threads}. It takes the node's "
            f"{sockets} sockets, {cores} cores or {threads} threads. To keep CPUs from jobs, set CoreSpecCount."
        )
    if node.cpus_for_jobs < 1 or node.number("MemSpecLimit", default=0) >= node.number("RealMemory"):
        raise ClusterError("slurm_node_conf reserves all CPUs or all memory. Leave some for jobs.")


def compute_nodes(records: Mapping[str, HostRecord], measures_scratch: bool = True) -> dict[str, Node]:
    return {
        name: from_record(records[name], measures_scratch)
        for name in hostlist.ordered(records)
        if records[name]["found"]
    }


def lines(nodes: Mapping[str, Node]) -> list[str]:
    """One line for all nodes that are alike."""
    alike = defaultdict(list)
    for name in hostlist.ordered(nodes):
        alike[conf_text.one_line(nodes[name].settings), bool(nodes[name].address)].append(nodes[name])
    result = []
    for (settings, has_address), members in alike.items():
        addresses = f" NodeAddr={','.join(node.address for node in members)}" if has_address else ""
        result.append(f"NodeName={hostlist.fold(node.name for node in members)} {settings}{addresses}")
    return result
