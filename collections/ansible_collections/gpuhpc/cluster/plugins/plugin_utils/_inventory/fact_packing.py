"""Keeps the facts that grow with the cluster as one text.

Ansible copies a host's facts, item by item, whenever any task reads one of that host's variables.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, cast

from ...module_utils._base.fact_types import HostFacts

GROWING = ("recorded_hosts", "known_nodes")


def packed(facts: Mapping[str, Any]) -> dict[str, Any]:
    rest = {key: value for key, value in facts.items() if key not in GROWING}
    return {**rest, "records": json.dumps({key: facts[key] for key in GROWING})}


def unpacked(facts: Mapping[str, Any]) -> dict[str, Any]:
    return {**facts, **json.loads(facts.get("records", "{}"))}


def of_host(hostvars: Any, host: str) -> HostFacts:
    """A host's facts. Empty for a host that has not been inspected. Facts hold no templates, so none is looked for."""
    return cast(HostFacts, unpacked(hostvars.raw_get(host)["ansible_facts"].get("gpuhpc", {})))
