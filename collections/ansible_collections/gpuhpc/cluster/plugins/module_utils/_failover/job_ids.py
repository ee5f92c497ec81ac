"""Skips job ids before a takeover.

A lost primary has given out ids that it has not saved. Given out again, one could reach a node that still runs the
first job of that id, and slurmd would start the second beside it, without a prolog. Slurm has no command for this.
"""

from __future__ import annotations

import struct
from pathlib import Path

from .._base.errors import ClusterError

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
