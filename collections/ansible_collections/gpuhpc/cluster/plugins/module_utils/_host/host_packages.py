"""Reads the state of a host's package manager. Changes nothing."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from .._base import file_set
from .._base.runner import run

# Not its debug and source twins, nor those of extended support, which need another subscription.
CODE_READY = re.compile(
    r"crb|ol\d+_codeready_builder|(rhui-)?codeready-builder-for-rhel-\d+(-(x86_64|aarch64|\$basearch))?(-rhui)?-rpms"
)
DPKG_JOURNAL = Path("/var/lib/dpkg/updates")
# It lasts for one installation, unless that is killed.
APT_PIN = "/etc/apt/preferences.d/00-gpuhpc-installing"
UNFINISHED = ("half-installed", "unpacked", "half-configured", "triggers-awaited", "triggers-pending")


def code_ready_repository(definitions: str) -> str | None:
    """The id of CodeReady Builder. A cloud's own mirror comes first: its RHEL has no subscription to Red Hat's."""
    names = filter(CODE_READY.fullmatch, re.findall(r"^\[([^]\n]+)\]", definitions, re.MULTILINE))
    return min(names, key=lambda name: "rhui" not in name, default=None)


def unfinished_debs() -> dict[str, str]:
    listing = run(["dpkg-query", "--show", "--showformat=${binary:Package} ${db:Status-Status}\n"])
    return {name: state for name, state in map(str.split, listing.splitlines()) if state in UNFINISHED}


def dpkg_was_interrupted() -> bool:
    """Whether dpkg was killed. Its other unfinished states follow from a failed script, and apt resumes those."""
    return any(DPKG_JOURNAL.glob("[0-9]*")) or "half-installed" in unfinished_debs().values()


def read(family: str) -> dict[str, Any]:
    definitions = "\n".join(file_set.read(path) or "" for path in sorted(Path("/etc/yum.repos.d").glob("*.repo")))
    return {
        "code_ready_repository": code_ready_repository(definitions),
        "dpkg_was_interrupted": family == "Debian" and dpkg_was_interrupted(),
    }
