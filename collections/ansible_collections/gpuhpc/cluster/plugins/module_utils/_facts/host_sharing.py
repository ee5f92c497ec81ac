"""Reads how a host is shared among users: where they come from, and which of our services it has. Changes nothing."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from .._accounting import accounting_settings
from .._base import file_set
from .._base.runner import attempt
from .._directory import login_files
from .._users import user_record

LOCAL_SOURCES = {"files", "compat", "systemd", "altfiles", "db"}


def directory_source(nsswitch: str, has_sssd: bool) -> str | None:
    """The directory service that nsswitch.conf names. EL lists sss whether or not anyone has set it up."""
    line = re.search(r"^\s*passwd:([^#\n]*)", nsswitch, re.MULTILINE)
    sources = re.sub(r"\[.*?\]", " ", line[1] if line else "").split()
    return next((name for name in sources if name not in LOCAL_SOURCES and (has_sssd or name != "sss")), None)


def names_in(path: str) -> list[list[str]]:
    """The rows of passwd or group. Not by NSS, because a directory service may take long to list all it has."""
    return [line.split(":") for line in (file_set.read(Path(path)) or "").splitlines() if line.count(":") > 2]


def system_groups() -> list[str]:
    """The system groups that no account of the same name has."""
    groups = {
        row[0] for row in names_in("/etc/group") if row[2].isdecimal() and int(row[2]) < user_record.FIRST_ORDINARY_ID
    }
    return sorted(groups - {row[0] for row in names_in("/etc/passwd")})


def read(calendar: str | None) -> dict[str, Any]:
    nsswitch = file_set.read(Path("/etc/nsswitch.conf")) or ""
    has_sssd = any(Path("/etc/sssd").rglob("*.conf"))
    return {
        "directory_service": directory_source(nsswitch, has_sssd),
        "has_own_sssd": has_sssd and not login_files.is_sssd_ours(),
        "system_groups": system_groups(),
        "understands_calendar": not calendar or attempt(["systemd-analyze", "calendar", "--", calendar]).ok,
        "has_accounting": accounting_settings.PATH.exists(),
        "has_user_record": user_record.PATH.exists(),
        "has_ssh_rules": "gpuhpc" in (file_set.read(Path("/etc/pam.d/sshd")) or ""),
        "tunes_mariadb": any(Path("/etc").glob("my*/gpuhpc.cnf")) or Path("/etc/mysql/conf.d/gpuhpc.cnf").exists(),
    }
