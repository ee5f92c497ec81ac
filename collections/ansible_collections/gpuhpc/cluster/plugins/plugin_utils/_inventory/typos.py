"""Finds variables that were probably meant as one of ours. Ansible would ignore them silently."""

from __future__ import annotations

from collections.abc import Collection, Iterable

# Any short word is one slip from many others.
SHORTEST_NAME = 6


def is_one_slip(typed: str, name: str) -> bool:
    """Whether one character is missing, added or wrong, or two are swapped. Letter case is free."""
    typed = typed.lower()
    start = next((at for at, (a, b) in enumerate(zip(typed, name)) if a != b), min(len(typed), len(name)))
    a, b = typed[start:], name[start:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])


def warnings(variables: Iterable[str], known: Collection[str]) -> list[str]:
    return [
        f"{typed} is no variable of gpuhpc.cluster, and is ignored. Did you mean {name}?"
        for typed in sorted(map(str, variables))
        if typed not in known and not typed.startswith("_")
        for name in known
        if len(name) >= SHORTEST_NAME and is_one_slip(typed, name)
    ]
