"""Shortens a long list for a message."""

from __future__ import annotations

from collections.abc import Sequence


def first_of(texts: Sequence[str], most: int) -> str:
    more = len(texts) - most
    return ", ".join(texts[:most]) + (f" and {more} more" if more > 0 else "")
