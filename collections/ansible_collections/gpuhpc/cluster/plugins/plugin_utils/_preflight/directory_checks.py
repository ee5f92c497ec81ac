"""Preflight checks of the role directory's variables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ...module_utils._base.errors import ClusterError
from .._builds.source_checks import require, require_each
from .._inventory import directory_setting
from .._inventory.site import Host

DISTINGUISHED_NAME = r"\w+ ?=[^\x00-\x1f\x7f]{1,1000}"


def check(settings: Mapping[str, Any]) -> None:
    require_each(settings, "directory_uri", r"ldaps?://[\w.-]+(:\d{1,5})?/?", "ldaps://HOST or ldap://HOST")
    require(settings, "directory_base", DISTINGUISHED_NAME, "a name such as dc=example,dc=org")
    require(
        settings, "directory_bind_dn", rf"({DISTINGUISHED_NAME}|[\w.-]+@[\w.-]+)?", "a name such as cn=reader,dc=org"
    )
    require_each(settings, "directory_groups", r"\w[\w .@-]{0,200}", "the names of groups")
    require(settings, "directory_undo_seconds", r"[3-9]\d|[1-9]\d{2,3}", "a number of seconds from 30 to 9999")
    password = settings["directory_password"]
    if (
        bool(settings["directory_bind_dn"]) != bool(password)
        or password != password.strip()
        or not password.isprintable()
    ):
        raise ClusterError(
            "Set both directory_bind_dn and directory_password, or neither. The password must be one line, without "
            "spaces at its ends."
        )
    directory_setting.pem(settings["directory_ca"], "directory_ca")
    directory_setting.sssd_keys(settings["directory_sssd_conf"])


def warnings(host: Host) -> Iterator[str]:
    if host.settings["directory_uri"] and host.facts["has_own_sssd"]:
        yield "its own SSSD is kept, so the variables of the role directory do not apply to it."
