"""Reads a host's operating system, packages, accounts and services. Changes nothing."""

from __future__ import annotations

import fcntl
import grp
import os
import platform
import pwd
import shlex
import shutil
import struct
import time
from pathlib import Path
from typing import Any

from .._base import daemons
from .._base.runner import TIMED_OUT, attempt, run

PACKAGE_LOCKS = (
    "/var/lib/dpkg/lock-frontend",
    "/var/lib/dpkg/lock",
    "/var/lib/apt/lists/lock",
    "/var/lib/rpm/.rpm.lock",
)
# struct flock on 64-bit Linux: type, whence, start, length, pid.
FLOCK = struct.Struct("hhqqi")
TIME_SERVICES = ("chrony", "chronyd", "systemd-timesyncd", "ntp", "ntpd", "ntpsec", "openntpd", "ptp4l", "phc2sys")
LOCAL_FILE_SYSTEMS = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "overlay", "tmpfs"}


def operating_system(os_release: str, architecture: str) -> dict[str, str]:
    fields = dict(word.split("=", 1) for word in shlex.split(os_release, comments=True) if "=" in word)
    distribution, version = fields.get("ID", "linux"), fields.get("VERSION_ID", "")
    if "rhel" in (distribution, *fields.get("ID_LIKE", "").split()) or distribution == "ol":
        family, release = "RedHat", f"el{version.partition('.')[0]}"
    else:
        family, release = "Debian" if distribution in ("debian", "ubuntu") else "other", distribution + version
    return {
        "id": distribution,
        "name": fields.get("PRETTY_NAME", distribution),
        "family": family,
        "codename": fields.get("VERSION_CODENAME", ""),
        "release": release,
        "architecture": architecture,
        "platform": f"{release}-{architecture}",
    }


def installed_packages(family: str) -> dict[str, str]:
    if family == "Debian":
        listing = run(["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Version}\n"])
    elif family == "RedHat":
        listing = run(["rpm", "--query", "--all", "--queryformat=installed %{NAME} %{VERSION}-%{RELEASE}\n"])
    else:
        return {}
    return {row[1]: row[2] for row in map(str.split, listing.splitlines()) if row[0] == "installed"}


def package_lock_holder() -> int | None:
    for path in filter(Path.exists, map(Path, PACKAGE_LOCKS)):
        with path.open() as lock:
            # F_GETLK only asks. Taking the lock, even briefly, could make someone's apt fail.
            kind, *_range, pid = FLOCK.unpack(fcntl.fcntl(lock, fcntl.F_GETLK, FLOCK.pack(fcntl.F_WRLCK, 0, 0, 0, 0)))
        if kind != fcntl.F_UNLCK:
            return int(pid)
    return None


def wait_until_settled(seconds: int) -> list[str]:
    """Waits for cloud-init and the package manager, and returns what is still at work."""
    deadline = time.monotonic() + seconds
    busy = []
    if attempt(["cloud-init", "status", "--wait"], timeout=max(seconds, 10)).status == TIMED_OUT:
        busy.append("cloud-init is still running")
    while (holder := package_lock_holder()) is not None and time.monotonic() < deadline:
        time.sleep(1)
    return busy if holder is None else [*busy, f"process {holder} holds the package manager's lock"]


def lookup(function: Any, key: str | int, field: str) -> Any:
    try:
        return getattr(function(key), field)
    except KeyError:
        return None


def slurm_account(uid: int, gid: int) -> dict[str, Any]:
    return {
        "asked": [uid, gid],
        "uid": lookup(pwd.getpwnam, "slurm", "pw_uid"),
        "gid": lookup(grp.getgrnam, "slurm", "gr_gid"),
        "uid_owner": lookup(pwd.getpwuid, uid, "pw_name"),
        "gid_owner": lookup(grp.getgrgid, gid, "gr_name"),
    }


def login_user() -> dict[str, Any]:
    uid = int(os.environ.get("SUDO_UID", os.getuid()))
    return {"name": lookup(pwd.getpwuid, uid, "pw_name"), "uid": uid}


def local_home_identity() -> str | None:
    """An id of the folder /home.

    Equal on two hosts only if /home is the very same folder. None where /home comes over the network.
    """
    kinds = attempt(["findmnt", "--noheadings", "--output=FSTYPE", "--target=/home"]).stdout.split()
    if not kinds or kinds[-1] not in LOCAL_FILE_SYSTEMS:
        return None
    status = Path("/home").stat()
    return f"{Path('/proc/sys/kernel/random/boot_id').read_text().strip()}:{status.st_dev}:{status.st_ino}"


def disk_of(folder: Path) -> dict[str, Any]:
    mount = next(path for path in (folder.resolve(), *folder.resolve().parents) if os.path.ismount(path))
    return {"mount": str(mount), "free_mb": shutil.disk_usage(mount).free >> 20}


def read(slurm_uid: int, slurm_gid: int) -> dict[str, Any]:
    system = operating_system(Path("/etc/os-release").read_text(), platform.machine())
    return {
        "os": system,
        "is_root": os.geteuid() == 0,
        "has_systemd": Path("/run/systemd/system").is_dir(),
        "disks": {folder: disk_of(Path(folder)) for folder in ("/var/lib", "/usr", "/usr/local", "/boot")},
        "packages": installed_packages(system["family"]),
        "slurm_account": slurm_account(slurm_uid, slurm_gid),
        "login_user": login_user(),
        "local_home": local_home_identity(),
        "time_services": daemons.active(*TIME_SERVICES),
    }
