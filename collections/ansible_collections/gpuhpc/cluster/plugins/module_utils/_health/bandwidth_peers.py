"""Compares a node's bandwidth with that of the nodes with the same GPUs and links."""

from __future__ import annotations

import json
import statistics
from collections.abc import Mapping
from typing import Any

from .._base import file_set
from .._base.formats import Format
from .._base.record_types import HostRecord
from .._base.records import RecordStore
from .._gpu import nvlink
from .._slurm.slurmctld import OUR_REASON, Slurmctld

# Only a test that passes lifts this drain.
REASON = "gpuhpc bandwidth: "
FORMAT = Format("list of results", ("nodes",), "Delete it; the next tests measure the nodes again.")
Rates = Mapping[str, float]


def kind(record: HostRecord) -> str:
    return json.dumps([record["found"]["pci_gpus"], nvlink.groups_of(record["found"])])


def shortfall(rates: Rates, peers: list[Rates], percent: int) -> str | None:
    """Names the slowest pair, if it is too slow."""
    usual = {pair: statistics.median(peer[pair] for peer in peers) for pair in rates if peers}
    slow = [pair for pair in usual if rates[pair] * 100 < usual[pair] * percent]
    worst = min(slow, key=lambda pair: rates[pair] / usual[pair], default=None)
    return worst and f"GPU {worst} copies {rates[worst]:g} GB/s, and on its peers {usual[worst]:g}"


def judge(store: RecordStore, slurm: Slurmctld, measured: Mapping[str, Rates], percent: int) -> dict[str, Any]:
    """Compares each node's bandwidth with that of like nodes.

    `measured` is by inventory name. A node that has no peer is held against its own last result.
    """
    path = store.folder / "bandwidth.json"
    records = {name: record for name, record in store.read_nodes().items() if record["found"]}
    stored = FORMAT.read(path)["nodes"] if path.exists() else {}
    new: dict[str, Any] = {
        name: {"kind": kind(record), "rates": measured[record["inventory_name"]]}
        for name, record in records.items()
        if record["inventory_name"] in measured
    }
    known, slow, states = {**stored, **new}, {}, slurm.nodes()
    for name, result in new.items():
        others = [each for other, each in known.items() if other != name and other in records]
        for candidates in (others, [stored[name]] if name in stored else []):
            if peers := [each["rates"] for each in candidates if each["kind"] == result["kind"]]:
                break
        was_slow = "DRAIN" in states[name].flags and states[name].reason.startswith(REASON)
        if problem := shortfall(result["rates"], peers, percent):
            slow[records[name]["inventory_name"]] = problem
            if was_slow or not states[name].is_held_by_others:
                slurm.set_drain([name], REASON + problem)
        else:
            stored[name] = result
            # The caller lifts that, as it does for the other nodes.
            if was_slow:
                slurm.set_drain([name], OUR_REASON + "testing its bandwidth")
    file_set.write_together({path: FORMAT.serialize({"nodes": stored})})
    return {"changed": True, "slow": slow}
