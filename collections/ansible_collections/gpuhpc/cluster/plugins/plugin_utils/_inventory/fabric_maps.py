"""Joins the maps of the InfiniBand fabric with the hosts' records. One map serves all hosts of its subnet."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

Variables = Mapping[str, Any]


def maps_of(hosts: Iterable[Variables]) -> list[dict[str, Any]]:
    return [json.loads(host["fabric_map"]) for host in hosts if "fabric_map" in host]


def next_mapper(names: list[str], hostvars: Any) -> str:
    """A host with a port that no map shows yet. None is asked twice, nor any after a sweep that found nothing."""
    hosts = {name: hostvars.raw_get(name) for name in names}
    maps = maps_of(hosts.values())
    shown = {guid for cables in maps for guid in cables}
    unmapped = (
        name
        for name, host in hosts.items()
        if "fabric_map" not in host and not shown.issuperset(host.get("_fabric_ports", {}).get("guids", []))
    )
    return next(unmapped, "") if all(maps) else ""


def with_cables(records: Iterable[Variables], names: list[str], hostvars: Any) -> list[Variables]:
    records = list(records)
    if not any("ports" in record["found"] for record in records):
        return records
    cables = {guid: end for each in maps_of(map(hostvars.raw_get, names)) for guid, end in each.items()}

    def cabled(found: Variables) -> Variables:
        ports = [{**port, **cables.get(port.get("guid", ""), {})} for port in found.get("ports", [])]
        return {**found, "ports": ports} if ports else found

    return [{**record, "found": cabled(record["found"])} for record in records]
