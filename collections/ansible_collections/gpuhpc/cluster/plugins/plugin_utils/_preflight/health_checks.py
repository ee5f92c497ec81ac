"""Preflight checks of the health role's variables."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ...module_utils._base.errors import ClusterError
from ...module_utils._health.faults import CHECKS
from .._builds.source_checks import PLAIN_PATH, require, require_each, require_percent
from .._inventory.site import Host, Site

Settings = Mapping[str, Any]
MAIL_ADDRESS = r"[\w.+=%'-]+@[\w.-]+"


def require_secret(settings: Settings, name: str, pattern: str, expected: str) -> None:
    if settings[name] and not re.fullmatch(pattern, settings[name].strip(), re.ASCII):
        raise ClusterError(f"{name} is invalid. Set it to {expected}.")


def check_controllers_part(settings: Settings, controller: Settings) -> None:
    if settings["health_requeue"] and not (controller["health_requeue"] and controller["health_enabled"]):
        raise ClusterError(
            "health_requeue keeps a job's earlier output only if the controller has it too. Set it for all."
        )
    if settings["health_repair"] and not controller["health_enabled"]:
        raise ClusterError("health_repair needs health_enabled on the controller, which gives each node its turn.")


def check_burn_in(settings: Settings) -> None:
    require(settings, "burn_in_seconds", r"[1-9]\d{0,6}", "a number of seconds from 1")
    require_percent(settings, "burn_in_percent")
    require(settings, "burn_in_degrees", r"\d{1,3}", "a number of degrees")
    # Larger sums would not be exact.
    if settings["burn_in_matrix_size"] not in range(16, 16385, 16):
        raise ClusterError("burn_in_matrix_size must be a multiple of 16, up to 16384.")


def checks(host: Host, site: Site) -> list[Callable[[], object]]:
    settings = host.settings
    return [
        partial(require, settings, "health_timeout_seconds", r"[1-9]|[1-3]\d|4[0-5]", "a number from 1 to 45"),
        partial(require, settings, "health_metrics_folder", f"|{PLAIN_PATH}", "an absolute path without spaces"),
        partial(require_percent, settings, "health_bandwidth_percent"),
        partial(require_percent, settings, "health_repair_percent"),
        partial(require, settings, "health_slowdown_seconds", r"\d{1,6}", "a number of seconds"),
        partial(require, settings, "health_mail_server", r"[\w.-]+(:\d{1,5})?", "a host, perhaps with :PORT"),
        partial(
            require_secret,
            settings,
            "health_webhook",
            r"https?://[\w.:\[\]-]+([/?][!-~]*)?",
            "an http or https address without a user",
        ),
        partial(
            require_secret,
            settings,
            "health_mail_to",
            f"{MAIL_ADDRESS}(, ?{MAIL_ADDRESS})*",
            "mail addresses, with commas between",
        ),
        partial(require_each, settings, "health_mounts", PLAIN_PATH, "absolute paths without spaces"),
        partial(require_each, settings, "health_skipped_checks", "|".join(CHECKS), f"some of {', '.join(CHECKS)}"),
        partial(check_controllers_part, settings, site.hosts[site.controller].settings),
    ]
