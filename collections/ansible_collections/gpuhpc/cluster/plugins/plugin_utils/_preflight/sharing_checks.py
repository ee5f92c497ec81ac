"""Preflight checks of the variables by which a group shares the cluster."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from ...module_utils._accounting import accounting_settings, database, qos_settings
from ...module_utils._base import nested_values
from ...module_utils._base.errors import ClusterError
from ...module_utils._slurm_conf import conf_text, partition_lines
from ...module_utils._users import user_record
from .._builds.source_checks import require, require_each
from .._inventory import user_setting
from .._inventory.naming import name_from_inventory
from .._inventory.site import Host, Site

PATH = r"(/\w[\w.+-]*)+/?"
A_PATH = "an absolute path without spaces"
PACKAGE = r"(?a)[A-Za-z0-9][\w.+-]*"
LONGEST_NOTES = 100000


def shares(value: Any) -> dict[str, str]:
    """The server's folder for each mount point. Without one, it is the mount point's namesake."""
    return {
        nested_values.name("nfs_shares", point, PATH).rstrip("/"): nested_values.name(
            "nfs_shares", folder or point, PATH
        ).rstrip("/")
        for point, folder in nested_values.entries("nfs_shares", value).items()
    }


def check_caches(caches: Mapping[str, Any]) -> None:
    for variable, folder in caches.items():
        nested_values.name("nfs_caches", variable, r"[A-Z][A-Z0-9_]*")
        nested_values.name(f"nfs_caches.{variable}", folder, r"\w[\w./-]*")


def check_server(host: Host, site: Site) -> None:
    server = host.settings["nfs_server"]
    require(
        host.settings, "nfs_server", r"(\w[\w.-]*)?", "a host's name or address alone, and its folders in nfs_shares"
    )
    if not server:
        return
    label = name_from_inventory(server.lower())
    if server not in site.members and label and (name := site.members_by_label.get(label)):
        raise ClusterError(f"nfs_server is {server}. For the cluster's host write {name}; for another, its address.")
    if server in site.hosts and site.hosts[server].settings["nfs_server"] != server:
        raise ClusterError(f"nfs_server is {server}, but not for {server} itself. Set it for all hosts.")


def check_database(settings: Mapping[str, Any]) -> None:
    password = settings["accounting_database_password"]
    if password and not database.PASSWORD.fullmatch(password):
        raise ClusterError(
            "accounting_database_password holds a space, #, a double quote, a backslash or a character outside ASCII, "
            "which slurmdbd.conf cannot. Choose another."
        )
    if settings["accounting_database_host"] and not password:
        raise ClusterError("accounting_database_host needs accounting_database_password. Set it, from a vault.")
    if "storagepass" in conf_text.settings("accounting_slurmdbd_conf", settings["accounting_slurmdbd_conf"]):
        raise ClusterError("accounting_slurmdbd_conf would show StoragePass in logs. Use accounting_database_password.")


def check_schedule(host: Host) -> None:
    require(host.settings, "accounting_dump_schedule", r"[\w :*/,.~+-]+", "a time as systemd writes it")
    if not host.facts["understands_calendar"]:
        raise ClusterError(
            f"accounting_dump_schedule is {host.settings['accounting_dump_schedule']!r:.80}, which systemd does not "
            "understand. Write it like `daily` or `Mon..Fri 03:00`; `systemd-analyze calendar` tries one."
        )


def check_user_names(host: Host, site: Site) -> None:
    """Refuses a user who is named like a system group.

    A new user gets the group of the same name, and with `disk` or `docker` that is as good as root.
    """
    if clashes := site.hosts[site.controller].settings["users_local"].keys() & host.facts["system_groups"]:
        raise ClusterError(f"users_local: {min(clashes)} is the name of a system group here. Choose another name.")


def check_policy(settings: Mapping[str, Any]) -> None:
    qos = qos_settings.parse(settings["accounting_qos"])
    named = {name for each in qos.values() for name in (each["who"] or {}).get("accounts", [])}
    if strays := sorted(named - accounting_settings.parse_accounts(settings["accounting_accounts"]).keys()):
        raise ClusterError(f"accounting_qos is open to {strays[0]}, which is no account of accounting_accounts.")
    has_preemption = any("PreemptMode" in each["settings"] for each in qos.values())
    for partition in partition_lines.parse(settings["slurm_partitions"]) if has_preemption else []:
        if partition.is_preemptible:
            raise ClusterError(
                f"Slurm preempts by QOS or by partition, and both accounting_qos and slurm_partitions.{partition.name} "
                "ask for it. Keep one."
            )


def check_mail(settings: Mapping[str, Any]) -> None:
    host, address = r"[A-Za-z0-9][A-Za-z0-9.-]{0,252}", r"\w[\w.+=-]{0,63}@"
    require(settings, "mail_relay", rf"{host}(:[1-9][0-9]{{0,4}})?", "HOST or HOST:PORT, such as smtp.example.org:587")
    require(settings, "mail_domain", f"({host})?", "a domain, such as example.org")
    require(settings, "mail_from", f"(?a)({address}{host})?", "an address, such as slurm@example.org")
    require(settings, "mail_relay_user", "[!-9;-~]*", "a login without spaces or colons")
    if bool(settings["mail_relay_user"]) != bool(re.fullmatch(r"[!-~]([ -~]*[!-~])?", settings["mail_relay_password"])):
        raise ClusterError(
            "Set both mail_relay_user and mail_relay_password, or neither. The password must be one line of ASCII."
        )


def check_notes(settings: Mapping[str, Any]) -> None:
    if len(settings["guide_title"]) + len(settings["guide_notes"]) > LONGEST_NOTES:
        raise ClusterError(f"guide_title and guide_notes have over {LONGEST_NOTES} characters. Shorten them.")


def checks(host: Host, site: Site) -> dict[str, list[Callable[[], object]]]:
    """The checks of the sharing roles, by the switch of each."""
    settings = host.settings
    by_switch: dict[str, list[Callable[[], object]]] = {
        "nfs_enabled": [
            partial(check_server, host, site),
            partial(shares, settings["nfs_shares"]),
            partial(check_caches, settings["nfs_caches"]),
            partial(require, settings, "nfs_mount_options", r"[\w.:=-]+(,[\w.:=-]+)*", "options with commas between"),
            partial(require, settings, "nfs_work_folder", PATH, A_PATH),
        ],
        "access_enabled": [
            partial(
                nested_values.names,
                "access_admin_groups",
                settings["access_admin_groups"],
                accounting_settings.GROUP_NAME,
            ),
            partial(require, settings, "access_login_limits", r"(?i)auto|true|false|yes|no", "auto, true or false"),
            *(
                partial(require, settings, f"access_login_{kind}_percent", r"[1-9][0-9]?|100", "a number from 1 to 100")
                for kind in ("memory", "cpu")
            ),
        ],
        "users_enabled": [] if host.facts["directory_service"] else [partial(check_user_names, host, site)],
        "software_enabled": [partial(require_each, settings, "software_packages", PACKAGE, "the names of packages")],
        "guide_enabled": [partial(require, settings, "guide_folder", PATH, A_PATH), partial(check_notes, settings)],
    }
    if site.runs_slurmctld(host.name):
        by_switch["mail_relay"] = [partial(check_mail, settings)]
    if host.name == site.controller:
        by_switch["users_enabled"] += [
            partial(user_setting.parse, settings["users_local"]),
            partial(user_record.group_ids, settings["users_group_ids"]),
            partial(nested_values.number, "users_first_id", settings["users_first_id"], user_record.FIRST_ORDINARY_ID),
        ]
        by_switch["accounting_enabled"] = [
            partial(check_policy, settings),
            partial(accounting_settings.parse_accounts, settings["accounting_accounts"]),
            partial(check_database, settings),
            partial(require, settings, "accounting_database_host", r"(\w[\w.-]*)?", "a host's name or address"),
            *(
                partial(require, settings, f"accounting_database_{key}", r"[A-Za-z0-9_]{1,64}", "letters, digits and _")
                for key in ("name", "user")
            ),
            partial(require, settings, "accounting_dump_folder", PATH, A_PATH),
            partial(check_schedule, host),
            partial(nested_values.number, "accounting_dumps_kept", settings["accounting_dumps_kept"], 1),
        ]
    return by_switch


def warnings(host: Host, site: Site) -> Iterator[str]:
    controller = site.hosts[site.controller]
    source = host.facts["directory_service"] or controller.facts["directory_service"]
    source = "directory_uri" if host.settings["directory_uri"] else source
    if source and host.settings["users_enabled"] and controller.settings["users_local"]:
        yield f"users come from a directory service ({source}), so users_local is left out. Add those users there."
    if host.name == site.controller and host.settings["accounting_qos"] and not host.settings["accounting_enabled"]:
        yield "accounting_qos has no effect without accounting_enabled."
