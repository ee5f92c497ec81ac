"""The node manifest's lines about ports and IMEX."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import cast

from .._base import hostlist
from .._base.record_types import ClusterRecord, HostRecord, Port
from . import node_manifest, topology

# Every host gets every node's, so they go without their names.
PORT_KEYS = ("adapter", "port", "guid", "gbps", "switch", "switch_port")
GONE = "-"


def awaiting_imex(cluster: ClusterRecord, records: Mapping[str, HostRecord]) -> list[str]:
    """The nodes that have joined a domain whose daemons have yet to learn of them."""
    peers = cluster.get("imex_peers", {})
    return [
        name
        for domain, names in topology.domains(records).items()
        for name in names
        if domain in peers and records[name]["address"] not in peers[domain]
    ]


def imex_lines(cluster: ClusterRecord, records: Mapping[str, HostRecord]) -> Iterator[str]:
    """A node that has left stays a peer of the others. It is marked, because it may be in another domain by now."""
    own = {record["address"]: record["found"].get("nvlink_domain") for record in records.values()}
    for domain, peers in cluster.get("imex_peers", {}).items():
        yield " ".join(["#imex", *(peer if own.get(peer) == domain else GONE + peer for peer in peers)])


def render(cluster: ClusterRecord, records: Mapping[str, HostRecord]) -> str:
    ports = {name: own for name in hostlist.ordered(records) if (own := records[name]["found"].get("ports"))}
    switches = {port["switch"]: port["switch_name"] for own in ports.values() for port in own if "switch" in port}
    rows = {name: [[port.get(key) for key in PORT_KEYS] for port in own] for name, own in ports.items()}
    lines = [
        *(f"#ports {name} {json.dumps(own, separators=(',', ':'))}" for name, own in rows.items()),
        *(f"#switch {json.dumps(pair)}" for pair in switches.items()),
        *imex_lines(cluster, records),
        *(f"#awaits-imex {name}" for name in awaiting_imex(cluster, records)),
    ]
    return "".join(f"{line}\n" for line in lines)


def ports_of(text: str, name: str) -> list[Port]:
    rows = [
        row for entry in node_manifest.entries(text, f"ports {name}") for row in json.loads(entry.partition(" ")[2])
    ]
    names = dict(map(json.loads, node_manifest.entries(text, "switch"))) if rows else {}
    ports = [{key: value for key, value in zip(PORT_KEYS, row) if value is not None} for row in rows]
    return [cast(Port, {**port, "switch_name": names.get(port.get("switch"), "")}) for port in ports]


def imex_peers_of(text: str, address: str) -> list[str]:
    own = (peers for peers in map(str.split, node_manifest.entries(text, "imex")) if address in peers)
    return [peer.removeprefix(GONE) for peer in next(own, [])]
