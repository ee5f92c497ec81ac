"""What slurm.conf says of the controllers."""

from __future__ import annotations

import re
from typing import Any

from .._base.record_types import ClusterRecord
from . import conf_text
from .conf_text import Settings

STATE = "state"
# Commands work again about that long after the primary's end. Slurm's own 120 is long to wait.
TAKEOVER_SECONDS = 30
SLURMS_TAKEOVER_SECONDS = 120
# Slurm's default MaxJobId, at which the ids begin anew.
LAST_JOB_ID = 67043328


def number_of(settings: Settings, key: str, default: int) -> int:
    return int(text) if (text := conf_text.value_of(settings, key) or "").isdecimal() else default


def keys(cluster: ClusterRecord, sites: Settings) -> dict[str, Any]:
    result: dict[str, Any] = {}
    if backup := cluster.get("backup_controller"):
        result["SlurmctldHost"] = [f"{each['hostname']}({each['address']})" for each in (cluster["controller"], backup)]
        result["StateSaveLocation"] = f"{backup['folder']}/{STATE}"
        result["SlurmctldTimeout"] = number_of(sites, "SlurmctldTimeout", TAKEOVER_SECONDS)
    if cluster.get("first_job_id", 0) > number_of(sites, "FirstJobId", 0):
        result["FirstJobId"] = cluster["first_job_id"]
    return result


def addresses(settings: Settings) -> list[str]:
    """Of each NAME or NAME(ADDRESS), the primary's first."""
    hosts = settings.get("slurmctldhost", ("", []))[1]
    return [words[-1] for host in hosts if (words := re.findall(r"[^()]+", host))]


def first_port(settings: Settings) -> int:
    return int((conf_text.value_of(settings, "SlurmctldPort") or "6817").partition("-")[0])


def has_backup(settings: Settings) -> bool:
    return len(addresses(settings)) > 1


def takeover_seconds(settings: Settings) -> int:
    return number_of(settings, "SlurmctldTimeout", SLURMS_TAKEOVER_SECONDS)


def last_job_id(settings: Settings) -> int:
    return number_of(settings, "MaxJobId", LAST_JOB_ID)
