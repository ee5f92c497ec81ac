"""Tells munge keys apart without showing them."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path

PATH = Path("/etc/munge/munge.key")
# On the controller, while hosts may have different keys.
ROTATION = Path("/var/lib/gpuhpc/key-rotation")


def mark(key: bytes) -> str:
    """Only 32 bits, for facts may be cached or logged. That gives no random key away."""
    return hashlib.sha256(key).hexdigest()[:8]


def mark_of_setting(text: str) -> str:
    return mark(base64.b64decode(text))
