"""Keeps users' jobs off nodes for a while. Each reservation ends by itself, should nobody delete it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .._base import hostlist
from .._base.runner import run


def names() -> list[str]:
    listing = run(["scontrol", "--oneliner", "show", "reservations"])
    return re.findall(r"^ReservationName=(\S+)", listing, re.MULTILINE)


def create(name: str, nodes: Iterable[str], minutes: int, flags: str) -> None:
    terms = [f"Nodes={hostlist.fold(nodes)}", "StartTime=now", f"Duration={minutes}", "Users=root"]
    run(["scontrol", "create", "reservation", f"ReservationName={name}", *terms, f"Flags={flags},IGNORE_JOBS"])


def delete(name: str) -> None:
    run(["scontrol", "delete", f"ReservationName={name}"])
