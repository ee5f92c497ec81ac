"""A node's network ports as its record holds them, and how a new look changes that."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from .._base.record_types import Port


def plain(text: str) -> str:
    """A switch's own words, fit for a drain's reason and for a comment."""
    return re.sub(r"[^A-Za-z0-9.:;/_-]+", " ", text).strip()[:64]


def title(port: Port) -> str:
    return f"{port['adapter']} port {port['port']}" if port["port"] else port["adapter"]


def place(port: Port) -> str:
    return f"{port.get('switch_name') or port['switch']} port {port['switch_port']}"


def with_place(port: Port) -> str:
    return f"{title(port)} (to {place(port)})" if "switch" in port else title(port)


def counterpart(port: Port, others: Sequence[Port]) -> Port | None:
    """udev may rename an adapter, which keeps its GUID. A spare part has a new GUID, and the old name."""
    same_guid = (each for each in others if port.get("guid") and each.get("guid") == port["guid"])
    return next(same_guid, None) or next((each for each in others if title(each) == title(port)), None)


def has_moved(old: Port, new: Port) -> bool:
    return (
        "switch" in old
        and "switch" in new
        and (old["switch"], old["switch_port"]) != (new["switch"], new["switch_port"])
    )


def moves(old: Sequence[Port], new: Iterable[Port]) -> Iterator[str]:
    for port in new:
        if (before := counterpart(port, old)) and has_moved(before, port):
            yield f"the cable of {title(port)} moved from {place(before)} to {place(port)}"


def reconcile(old: Sequence[Port], new: Sequence[Port], accept: bool) -> list[Port]:
    """A port that is down or slow keeps its record, by which the health check names it."""
    result: list[Port] = []
    unseen = list(old)
    for port in new:
        if before := counterpart(port, unseen):
            unseen.remove(before)
            result.append({**before, **port, "gbps": port["gbps"] if accept else max(port["gbps"], before["gbps"])})
        else:
            result.append(port)
    return sorted([*result, *([] if accept else unseen)], key=title)
