"""The role gpu_usage's variables, as a host has them, and what its services need of slurm.conf."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from .._base.errors import ClusterError
from .._base.formats import Format
from .._slurm_conf import conf_reader, conf_text, controllers, node_manifest

PATH = Path("/etc/gpuhpc/usage.json")


class Settings(NamedTuple):
    port: int = 0
    has_shards: bool = False
    metrics_folder: str = ""
    dcgm_metrics: bool = True
    labels_private_jobs: bool = False
    # By partition: warn_after_minutes, and perhaps cancel_after_minutes.
    idle_limits: Mapping[str, Mapping[str, float]] = {}


FORMAT = Format("settings file", Settings._fields, "Run site.yml on this host.")


def read() -> Settings:
    stored = FORMAT.read(PATH)
    return Settings(*(stored[name] for name in Settings._fields))


@lru_cache(maxsize=1)
def settings_in(path: Path, _changed: int) -> conf_text.Settings:
    return conf_reader.read(path)


def slurm_settings() -> conf_text.Settings:
    for path in filter(Path.exists, (Path(folder, "slurm.conf") for folder in node_manifest.FOLDERS)):
        return settings_in(path, path.stat().st_mtime_ns)
    raise ClusterError("This host has no slurm.conf yet.")


def slurm_value(key: str) -> str:
    return conf_text.value_of(slurm_settings(), key) or ""


def controller_addresses() -> list[str]:
    if not (addresses := controllers.addresses(slurm_settings())):
        raise ClusterError("slurm.conf names no SlurmctldHost.")
    return addresses


def are_jobs_private() -> bool:
    return bool(re.search("job|all", slurm_value("PrivateData").lower()))


def has_accounting() -> bool:
    return "slurmdbd" in slurm_value("AccountingStorageType")
