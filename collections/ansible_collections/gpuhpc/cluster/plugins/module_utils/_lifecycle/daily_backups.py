"""Writes the day's backup, and removes the oldest once that is whole."""

from __future__ import annotations

import shutil
from pathlib import Path

from .._base.errors import ClusterError
from .._slurm.slurmctld import Slurmctld
from . import backups

# Backups made by hand have another, and are never removed.
PREFIX = "daily"
# A full disk would cost slurmctld its jobs.
SPARE_BYTES = 512 << 20


def earlier_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"{PREFIX}-????????T??????Z.tar.gz"))


def refuse_full_disk(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # The dump lies beside the archive for a while.
    needed = SPARE_BYTES + 2 * sum(path.stat().st_size for path in earlier_in(folder)[-1:])
    if shutil.disk_usage(folder).free < needed:
        raise ClusterError(f"No backup was made, because {folder} has less than {needed >> 20} MB free.")


def write(folder: Path, kept: int, slurm: Slurmctld) -> Path:
    refuse_full_disk(folder)
    earlier = earlier_in(folder)
    path = backups.write(folder, slurm, PREFIX)
    for old in [each for each in earlier if each != path][: max(len(earlier) + 1 - kept, 0)]:
        old.unlink()
    return path
