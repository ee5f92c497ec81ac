"""Keeps the files that decide logins as they were, until the admin's login has proved the new ones."""

from __future__ import annotations

import os
from pathlib import Path

from .._base import file_set
from .._base.errors import ClusterError
from .._base.runner import attempt, run

SSSD_CONF = Path("/etc/sssd/sssd.conf")
OURS = (SSSD_CONF, Path("/etc/gpuhpc/directory-ca.pem"), Path("/etc/ssh/sshd_config.d/60-gpuhpc-directory.conf"))
SYSTEMS = ("/etc/pam.d", "/etc/nsswitch.conf", "/var/lib/pam", "/etc/authselect", "/var/lib/authselect")
BEFORE = Path("/var/lib/gpuhpc/logins-before.tar")
TIMER = "gpuhpc-undo-logins.timer"


def is_sssd_ours() -> bool:
    return os.access(SSSD_CONF, os.R_OK) and (file_set.read(SSSD_CONF) or "").startswith("# Managed by gpuhpc.cluster")


def reload_sshd() -> None:
    # Debian's name and EL's. Under socket activation it may not run.
    for unit in ("ssh", "sshd"):
        attempt(["systemctl", "try-reload-or-restart", unit])


def begin() -> None:
    """After a run that was killed, the files of before that stay the ones to go back to."""
    if not BEFORE.exists():
        staged = BEFORE.with_suffix(".new")
        BEFORE.parent.mkdir(parents=True, exist_ok=True)
        staged.touch(mode=0o600)
        paths = [str(path.relative_to("/")) for path in (*OURS, *map(Path, SYSTEMS)) if os.path.lexists(path)]
        run(["tar", "--create", "--selinux", f"--file={staged}", "--directory=/", *paths])
        staged.replace(BEFORE)
    run(["systemctl", "restart", TIMER])


def keep() -> None:
    try:
        BEFORE.unlink()
    except FileNotFoundError:
        raise ClusterError(
            "The change of the logins took too long, and was undone. Raise directory_undo_seconds."
        ) from None


def undo() -> None:
    if not BEFORE.exists():
        return
    for path in OURS:
        path.unlink(missing_ok=True)
    run(["tar", "--extract", "--selinux", f"--file={BEFORE}", "--directory=/"])
    attempt(["systemctl", *(["restart"] if SSSD_CONF.exists() else ["disable", "--now"]), "sssd"])
    reload_sshd()
    BEFORE.unlink()
