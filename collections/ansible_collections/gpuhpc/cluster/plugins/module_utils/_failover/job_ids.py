"""Skips job ids before a takeover.

A lost primary has given out ids that it has not saved. Given out again, one could reach a node that still runs the
first job of that id, and slurmd would start the second beside it, without a prolog. Slurm has no command for this.
"""

from __future__ import annotations

import struct
import time
from pathlib import Path

from .._base import file_set
from .._base.errors import ClusterError
from .._slurm_conf import controllers, installed_conf
from . import pair

MARGIN = 10000
MAGIC = b"PROTOCOL_VERSION\0"
# How job_state begins: that text with its length, the protocol, the time of the save, and the next id.
HEAD = struct.Struct(f">I{len(MAGIC)}sHqI")


def skip(job_state: Path, last_id: int) -> None:
    """In place, so that it can never replace a newer save."""
    with job_state.open("r+b") as file:
        *fields, next_id = HEAD.unpack(file.read(HEAD.size).ljust(HEAD.size))
        if fields[1] != MAGIC:
            raise ClusterError(f"{job_state} has an unknown format, so a takeover may give job ids out again.")
        if next_id + MARGIN < last_id:
            file.seek(0)
            file.write(HEAD.pack(*fields, next_id + MARGIN))


class PrimaryWatch:
    """Skips when the primary's lease has stood so long that its slurmctld is dead, but before the takeover."""

    def __init__(self, backup: pair.Member) -> None:
        self.backup = backup
        self.lease: str | None = None
        self.skip_at: float | None = None

    def look(self) -> None:
        lease = file_set.read(self.backup.lease(of_backup=False))
        if lease != self.lease:
            self.lease, self.skip_at = lease, time.monotonic() + pair.patience_seconds()
        elif self.skip_at and time.monotonic() > self.skip_at:
            self.skip_at = None
            if not self.backup.is_backup_active():
                last_id = controllers.last_job_id(installed_conf.settings())
                skip(self.backup.folder / controllers.STATE / "job_state", last_id)
