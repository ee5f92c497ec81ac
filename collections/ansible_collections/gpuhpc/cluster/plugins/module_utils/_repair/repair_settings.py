"""The health role's variables, as the controller has them. Only root can read them, for the addresses are secrets."""

from __future__ import annotations

from pathlib import Path

from .._base.formats import Content, Format

PATH = Path("/etc/gpuhpc/repair.json")
FORMAT = Format(
    "settings file",
    ("percent", "webhook", "webhook_format", "mail_to", "mail_server", "proxy", "validation"),
    "Run site.yml on the controller, with health_enabled.",
)


def read() -> Content:
    return FORMAT.read(PATH)
