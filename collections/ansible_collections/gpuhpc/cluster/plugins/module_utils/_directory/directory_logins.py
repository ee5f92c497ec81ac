"""The module directory_logins: have NSS, PAM and sshd ask SSSD, by the distribution's own tools."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from .._base import file_set
from .._base.errors import ClusterError
from .._base.runner import attempt, is_installed, run
from . import login_files

OPTIONS: dict[str, Any] = {"step": {"type": "str", "choices": ["begin", "change", "keep"], "default": "change"}}
NSSWITCH = Path("/etc/nsswitch.conf")
PAM = Path("/etc/pam.d")


def with_sss(nsswitch: str) -> str:
    """As Debian's package does once, at its installation."""
    return re.sub(
        r"^((?:passwd|group|shadow):(?![^#\n]*\bsss\b)[^#\n]*?)([ \t]*(?:#.*)?)$",
        r"\1 sss\2",
        nsswitch,
        flags=re.MULTILINE,
    )


def has_module(kind: str, module: str) -> bool:
    stack = "".join(file_set.read(PAM / name) or "" for name in (f"common-{kind}", "password-auth"))
    return bool(re.search(rf"^-?{kind}\s.*pam_{module}\.so", stack, re.MULTILINE))


def is_wired() -> bool:
    users = re.search(r"^passwd:[^#\n]*\bsss\b", NSSWITCH.read_text(), re.MULTILINE)
    return bool(users) and has_module("account", "sss") and has_module("session", "(oddjob_)?mkhomedir")


def wire() -> None:
    if is_installed("authselect"):
        profile, *features = attempt(["authselect", "current", "--raw"]).stdout.split() or [""]
        # Without --force, it leaves files that someone has edited.
        attempt(["authselect", "select", "sssd", "with-mkhomedir", *(features if profile == "sssd" else [])])
        attempt(["systemctl", "enable", "--now", "oddjobd"])
    else:
        run(
            ["pam-auth-update", "--package", "--enable", "sss", "mkhomedir"],
            environment={"DEBIAN_FRONTEND": "noninteractive"},
        )
        file_set.write_together({NSSWITCH: with_sss(NSSWITCH.read_text())})
    if not is_wired():
        raise ClusterError(
            "PAM's files have been edited by hand, and the distribution's tool leaves those alone. Hand them back with "
            "`pam-auth-update --force` or `authselect select sssd --force`, and run again."
        )


def sshd_warnings() -> list[str]:
    settings = run(["sshd", "-T"]).splitlines()
    if "usepam yes" not in settings:
        raise ClusterError("sshd ignores PAM, so it would let every user of the directory in. Set `UsePAM yes`.")
    if any(line.startswith("authorizedkeyscommand ") and "sss_ssh" in line for line in settings):
        return []
    return ["sshd ignores the directory's keys: it has another AuthorizedKeysCommand, or reads no sshd_config.d."]


def apply(module: Any) -> dict[str, Any]:
    step = module.params["step"]
    if module.check_mode:
        return {"changed": not is_wired() or login_files.BEFORE.exists()}
    if step != "change":
        if step == "begin":
            login_files.begin()
        else:
            login_files.keep()
        return {"changed": True}
    try:
        if changed := not is_wired():
            wire()
        warnings = sshd_warnings()
    except ClusterError:
        login_files.undo()
        raise
    login_files.reload_sshd()
    return {"changed": changed, "warnings": warnings}
