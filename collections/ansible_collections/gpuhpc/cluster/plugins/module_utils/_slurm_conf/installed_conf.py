"""Slurm's configuration as it lies on a controller."""

from __future__ import annotations

from pathlib import Path

from .._base import file_set
from . import conf_text

FOLDER = Path("/etc/slurm")
SLURM_CONF = FOLDER / "slurm.conf"


def settings() -> conf_text.Settings:
    return conf_text.file_settings(file_set.read(SLURM_CONF) or "")
