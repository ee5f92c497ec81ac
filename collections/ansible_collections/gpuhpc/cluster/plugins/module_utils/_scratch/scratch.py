"""Scratch on a node: its settings, and the folders of jobs and users. Users can write beside all of these."""

from __future__ import annotations

import errno
import os
import stat
import syslog
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from .._base.errors import ClusterError
from .._base.formats import Format
from .._base.runner import attempt

FORMAT = Format("settings file", ("devices", "mount_point", "required"), "Run site.yml on this host.")
SETTINGS = Path("/etc/gpuhpc/scratch.json")
# While this exists, the node takes no job without its scratch.
EXPECTED = Path("/var/lib/gpuhpc/scratch-expected")
# Slurm's TmpFS, which is one path for all nodes: a link into scratch, or to /tmp.
TMPFS = Path("/run/gpuhpc/tmp")
# slurmd measures TmpFS only as it starts, so the slurm role restarts it after this changes.
RELINKED = Path("/run/gpuhpc/tmp-relinked")
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
JOBS, SLURMS_OWN, USERS = "gpuhpc/jobs", "gpuhpc/tmp", "users"
MISSING = "its scratch disk is missing"
ACCEPT_LOSS = "Repair it, or set ephemeral_disk_required: false to run jobs without one."
REMOVAL_SECONDS = 3600
LEAST_FREE_BYTES, LEAST_FREE_INODES = 16 << 20, 100


@dataclass(frozen=True)
class Settings:
    devices: list[str]
    mount_point: str
    # None: once the host has had a disk.
    required: bool | None

    def serialize(self) -> str:
        return FORMAT.serialize(asdict(self))


def read_settings() -> Settings:
    stored = FORMAT.read(SETTINGS)
    return Settings(stored["devices"], stored["mount_point"], stored["required"])


def working_top() -> Path | None:
    """The mount point, if scratch is there and takes writes."""
    if not SETTINGS.exists():
        return None
    top = Path(read_settings().mount_point)
    with suppress(OSError):
        if top.is_mount() and TMPFS.readlink() == top / SLURMS_OWN and os.access(TMPFS, os.W_OK):
            return top
    return None


def size_mb() -> int:
    if top := working_top():
        space = os.statvfs(top)
        return space.f_blocks * space.f_frsize >> 20
    if EXPECTED.exists():
        raise ClusterError(f"This host takes no jobs, because {MISSING}. {ACCEPT_LOSS}")
    return 0


@contextmanager
def roots_folder(top: Path, relative: str, mode: int = 0o755) -> Iterator[Path]:
    """Makes the folder if need be. The path that it yields stays on that folder, whatever is renamed meanwhile."""
    descriptor = os.open(top, os.O_DIRECTORY)
    try:
        names = relative.split("/")
        for name, wanted in zip(names, [0o755] * (len(names) - 1) + [mode]):
            with suppress(FileExistsError):
                os.mkdir(name, 0, dir_fd=descriptor)
            parent, descriptor = descriptor, os.open(name, os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=descriptor)
            os.close(parent)
            found = os.fstat(descriptor)
            if found.st_uid != os.geteuid() or found.st_mode & 0o022 & ~wanted:
                raise PermissionError(0, "others can write there")
            if stat.S_IMODE(found.st_mode) == 0:
                os.fchmod(descriptor, wanted)
        yield Path(f"/proc/{os.getpid()}/fd/{descriptor}")
    except OSError as error:
        raise ClusterError(
            f"Cannot use {top / relative}: {error.strerror}. It must be root's own folder; move aside what is there."
        ) from None
    finally:
        os.close(descriptor)


def remove(path: Path) -> None:
    """Removes a job's folder.

    rm follows no link, even one made meanwhile, and takes any depth. What it cannot remove is no cause to drain.
    """
    result = attempt(
        ["rm", "--recursive", "--force", "--one-file-system", "--preserve-root=all", str(path)], timeout=REMOVAL_SECONDS
    )
    if not result.ok:
        syslog.syslog(syslog.LOG_ERR, f"gpuhpc: scratch stays until the next boot: {result.output:.1000}")


def boot_stamp_name() -> str:
    return f".boot-{BOOT_ID.read_text().strip()}"


def lay_out(top: Path) -> None:
    """Makes the folders, and removes what jobs left in an earlier boot, because a crash runs no epilog."""
    if not top.stat().st_mode & stat.S_IXOTH:
        raise ClusterError(f"Users cannot enter {top}, the ephemeral disk. If they may, run `chmod o+x {top}`.")
    with roots_folder(top, USERS), roots_folder(top, JOBS) as jobs, roots_folder(top, SLURMS_OWN, 0o1777) as slurms:
        stamp = jobs / boot_stamp_name()
        if not stamp.exists():
            for path in [*jobs.iterdir(), *slurms.iterdir()]:
                remove(path)
            stamp.touch()


def is_laid_out(top: Path) -> bool:
    """Whether lay_out would neither change nor refuse anything."""
    modes = {USERS: 0o755, "gpuhpc": 0o755, JOBS: 0o755, SLURMS_OWN: 0o1777}
    try:
        found = {name: (top / name).lstat() for name in modes}
    except OSError:
        return False
    return (
        bool(top.stat().st_mode & stat.S_IXOTH)
        and all(stat.S_ISDIR(each.st_mode) and each.st_uid == os.geteuid() for each in found.values())
        and all(
            stat.S_IMODE(found[name].st_mode) and not found[name].st_mode & 0o022 & ~mode
            for name, mode in modes.items()
        )
        and (top / JOBS / boot_stamp_name()).exists()
    )


def give(folder: Path, uid: int, gid: int) -> None:
    try:
        folder.mkdir(mode=0o700)
        os.chown(folder, uid, gid, follow_symlinks=False)
    except OSError as error:
        if error.errno not in (errno.EEXIST, errno.ENOSPC, errno.EDQUOT, errno.EMLINK):
            raise


def is_full(top: Path) -> bool:
    space = os.statvfs(top)
    # Some file systems count no inodes.
    return space.f_bavail * space.f_frsize < LEAST_FREE_BYTES or (space.f_favail < LEAST_FREE_INODES < space.f_files)


def start_job(top: Path, job: int, user: str, uid: int, gid: int) -> None:
    """A job that gets no folder uses /tmp. A drain would punish all users, and keep the owner from cleaning up."""
    if is_full(top):
        syslog.syslog(syslog.LOG_WARNING, f"gpuhpc: {top} is full, so job {job} has no scratch")
        return
    with roots_folder(top, JOBS) as jobs, roots_folder(top, USERS) as users:
        give(jobs / str(job), uid, gid)
        give(users / user, uid, gid)


def end_job(top: Path, job: int) -> None:
    with roots_folder(top, JOBS) as jobs:
        remove(jobs / str(job))


def is_missing() -> bool:
    return EXPECTED.exists() and working_top() is None
