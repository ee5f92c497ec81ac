"""Lists and tables for messages."""

from __future__ import annotations

from collections.abc import Sequence


def first_of(texts: Sequence[str], most: int) -> str:
    more = len(texts) - most
    return ", ".join(texts[:most]) + (f" and {more} more" if more > 0 else "")


def aligned(rows: Sequence[Sequence[str]], separator: str = "  ") -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return [separator.join(map(str.ljust, row, widths)) for row in rows]


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    return [line.rstrip() for line in aligned(rows)]
