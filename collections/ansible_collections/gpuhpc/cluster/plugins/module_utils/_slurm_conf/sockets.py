"""Slurm rejects a node whose GPU is near only a part of a socket. A rule makes it count such parts as sockets."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence
from xml.etree import ElementTree

from .._base import hostlist
from .._base.errors import ClusterError
from .._base.record_types import Found, HostRecord
from .._gpu import nvml

# By Slurm's name for each rule, hwloc's name for the parts.
RULES = {"numa_node_as_socket": "NUMANode", "l3cache_as_socket": "L3Cache"}
HWLOC = "libhwloc.so.15"
MASK_WORDS = 128
# Sets of CPUs are bit masks.
Topology = Mapping[str, Sequence[int]]


def parse_topology(xml: bytes) -> Topology:
    objects = list(ElementTree.fromstring(xml).iter("object"))
    topology = {}
    for kind in ("Package", *RULES.values()):
        texts = [each.attrib["cpuset"] for each in objects if each.get("type") == kind]
        masks = {
            sum(int(word or "0", 16) << 32 * at for at, word in enumerate(text.split(",")[::-1])) for text in texts
        }
        # A NUMA node that is only memory has no CPUs, or those of several others.
        topology[kind] = [mask for mask in masks if mask and not any(0 < m & mask == m != mask for m in masks)]
    return topology


def read_topology() -> Topology:
    """The host's topology, from the library that slurmd asks."""
    try:
        hwloc = ctypes.CDLL(HWLOC)
    except OSError:
        # A site's Slurm may be built without it, and then has no rules.
        return {}
    topology, xml, size = ctypes.c_void_p(), ctypes.c_char_p(), ctypes.c_int()
    if (
        hwloc.hwloc_topology_init(ctypes.byref(topology))
        or hwloc.hwloc_topology_load(topology)
        or hwloc.hwloc_topology_export_xmlbuffer(topology, ctypes.byref(xml), ctypes.byref(size), ctypes.c_ulong(0))
    ):
        raise ClusterError("hwloc cannot read the CPUs. Run `lstopo` on the host, and repair what it reports.")
    return parse_topology(xml.value or b"")


def read_affinities() -> list[int]:
    masks = []
    with nvml.opened() as library:
        for index in range(library.number("nvmlDeviceGetCount_v2")):
            words = (ctypes.c_ulong * MASK_WORDS)()
            library.succeeds("nvmlDeviceGetCpuAffinity", library.device(index), MASK_WORDS, words)
            masks.append(int.from_bytes(bytes(words), "little"))
    return masks


def rule_in(slurmd_parameters: str | None) -> str | None:
    """The socket rule in SlurmdParameters. Given both, Slurm takes the last of RULES."""
    return next((rule for rule in reversed(RULES) if rule in (slurmd_parameters or "").lower()), None)


def fit(
    geometry: Mapping[str, int],
    topology: Topology,
    affinities: Sequence[int],
    sites_rule: str | None,
    takes_several_sockets: bool = False,
) -> Found:
    """The node's `geometry` under the rule that applies, and what it needs of the cluster's rule under `sockets`.

    `takes_several_sockets` is for a Slurm before 25.11, where a GPU may be near any number of whole sockets.
    """

    def splits(parts: Sequence[int]) -> bool:
        return any(part & near not in (0, part) for part in parts for near in affinities)

    parts = {rule: topology[kind] for rule, kind in RULES.items() if topology.get(kind)}
    needed = None
    if splits(topology.get("Package", [])):
        # The fewest parts, because from 25.11 on a GPU must be near exactly one.
        needed = min((rule for rule in parts if not splits(parts[rule])), key=lambda r: len(parts[r]), default=None)
    result = dict(geometry)
    if (rule := sites_rule or needed) and rule in parts:
        result["SocketsPerBoard"] = max(len(parts[rule]) // geometry["Boards"], 1)
        result["CoresPerSocket"] = geometry["SocketsPerBoard"] * geometry["CoresPerSocket"] // result["SocketsPerBoard"]
    counts = {"none": geometry["Boards"] * geometry["SocketsPerBoard"], **{rule: len(parts[rule]) for rule in parts}}
    as_sockets = parts.get(rule or "", topology.get("Package", []))
    spans = {sum(bool(part & near) for part in as_sockets) for near in affinities}
    is_accepted = not splits(as_sockets) and (takes_several_sockets or spans <= {0, 1, len(as_sockets)})
    # No rule joins sockets, so such a node's GPUs are listed in gres.conf, without their cores.
    unbound = {"is_unbound": True} if as_sockets and not is_accepted else {}
    return {"geometry": result, "sockets": {"needed": needed, "counts": counts, **unbound}}


def cluster_rule(records: Mapping[str, HostRecord], sites_rule: str | None) -> str | None:
    """The socket rule for slurm.conf.

    One rule holds for all nodes, so each one's record must count its sockets as that rule does.
    """
    found = {name: record["found"] for name, record in records.items() if "sockets" in record["found"]}
    rule = sites_rule or max(filter(None, (each["sockets"]["needed"] for each in found.values())), default=None)
    recorded = {name: each["geometry"]["Boards"] * each["geometry"]["SocketsPerBoard"] for name, each in found.items()}
    if odd := [name for name, n in recorded.items() if found[name]["sockets"]["counts"].get(rule or "none", n) != n]:
        setting = f"Set `slurm_conf: {{SlurmdParameters: {rule}}}`, and run" if rule and not sites_rule else "Run"
        raise ClusterError(
            f"Slurm has one rule for counting sockets ({rule or 'none'}), which changes {hostlist.fold(odd)}. "
            f"{setting} site.yml on the controller and those nodes together, while they have no jobs."
        )
    return rule
