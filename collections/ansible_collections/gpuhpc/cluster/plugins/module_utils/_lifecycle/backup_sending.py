"""Sends a backup to another host, whose account takes backups and does nothing else."""

from __future__ import annotations

import subprocess
import tempfile
from pathlib import Path

from .._base.errors import ClusterError
from .._slurm.slurmctld import Slurmctld
from . import backups, daily_backups

SSH = ("/usr/bin/ssh", "-F", "/etc/gpuhpc/backup-ssh/config", "backups")
RECENT = "recent"


def send(archive: Path) -> None:
    with archive.open("rb") as file:
        done = subprocess.run([*SSH, archive.name], stdin=file, capture_output=True, text=True, check=False)
    if done.returncode:
        raise ClusterError(f"{archive.name} has not reached daily_backup_host: {done.stderr.strip()[-300:]}")


def send_recent(folder: Path, slurm: Slurmctld) -> None:
    """It is not kept here, where it would push out the daily ones."""
    daily_backups.refuse_full_disk(folder)
    with tempfile.TemporaryDirectory(dir=folder) as work:
        send(backups.write(Path(work), slurm, RECENT))
