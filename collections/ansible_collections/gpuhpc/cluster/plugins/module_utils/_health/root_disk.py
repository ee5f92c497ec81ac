"""Judges a full root disk. What users have filled is no fault of the node's, or any of them could drain it."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from .._base.runner import attempt
from .._users.user_record import FIRST_ORDINARY_ID
from .faults import Fault

ROOT = Path("/")
PROCESSES = Path("/proc")
TEMPORARY_FOLDERS = ("tmp", "var/tmp")
# As in the hook 95-health.
LEAST_FREE_BYTES, LEAST_FREE_INODES = 64 << 20, 1000
SYSTEMS_SHARE = 0.9
COUNT_SECONDS, CLEAN_SECONDS = 10, 600


def shortages() -> tuple[bool, bool]:
    """Whether space is short, and whether inodes are. Some file systems count none."""
    disk = os.statvfs(ROOT)
    return disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES, disk.f_favail < LEAST_FREE_INODES < disk.f_files


def faults() -> list[Fault]:
    lacks_space, lacks_inodes = shortages()
    if not (lacks_space or lacks_inodes):
        return []
    # The system's files are counted, because users can hide theirs, as by keeping deleted ones open.
    skipping_users = ["-uid", f"+{FIRST_ORDINARY_ID - 1}", "-prune", "-o"]
    listing = attempt(["find", str(ROOT), "-xdev", *skipping_users, "-printf", "%i:%b\n"], timeout=COUNT_SECONDS)
    blocks, disk = dict(line.split(":") for line in listing.stdout.split()), os.statvfs(ROOT)
    is_systems = (
        lacks_space
        and sum(map(int, blocks.values())) * 512 >= SYSTEMS_SHARE * (disk.f_blocks - disk.f_bfree) * disk.f_frsize
    ) or (lacks_inodes and len(blocks) >= SYSTEMS_SHARE * (disk.f_files - disk.f_ffree))
    return [Fault("root_disk", "its root disk is full")] if is_systems else []


def has_process(uid: int) -> bool:
    for process in PROCESSES.glob("[0-9]*"):
        # It may end meanwhile.
        with suppress(OSError):
            if process.stat().st_uid == uid:
                return True
    return False


def clean_after_job(uid: int, gid: int, started: int) -> None:
    """On a full disk, removes the temporary files that the user has written since the job began, as that user."""
    if uid < FIRST_ORDINARY_ID or not any(shortages()) or has_process(uid):
        return
    paths = (ROOT / name for name in TEMPORARY_FOLDERS)
    if folders := [str(path) for path in paths if path.exists() and path.stat().st_dev == ROOT.stat().st_dev]:
        as_user = ["setpriv", f"--reuid={uid}", f"--regid={gid}", "--clear-groups", "env", "--chdir=/"]
        own = ["-xdev", "-mindepth", "1", "-uid", str(uid), "-newerct", f"@{started}"]
        attempt([*as_user, "find", *folders, *own, "-delete"], timeout=CLEAN_SECONDS)
