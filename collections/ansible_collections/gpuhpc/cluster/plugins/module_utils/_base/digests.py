"""Holds files against their SHA-256."""

from __future__ import annotations

import hashlib
from pathlib import Path

from .errors import ClusterError


def sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for block in iter(lambda: file.read(1 << 20), b""):
            digest.update(block)
    return digest.hexdigest()


def verify(path: Path, expected: str, source: str) -> None:
    if (found := sha256(path)) != expected.lower().removeprefix("sha256:"):
        raise ClusterError(f"{source} has SHA-256 {found}, not {expected}. Repair the mirror, or correct the checksum.")
