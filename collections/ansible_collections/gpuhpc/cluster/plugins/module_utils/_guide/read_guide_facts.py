"""The module guide_facts: describe the cluster for its users."""

from __future__ import annotations

from typing import Any

from .._base.records import RecordStore
from . import guide_facts

OPTIONS: dict[str, Any] = {}


def apply(_module: Any) -> dict[str, Any]:
    store = RecordStore()
    cluster = store.read_cluster()
    return {"changed": False, "cluster": cluster and guide_facts.describe(cluster, store.read_nodes())}
