"""Finds the shared mounts that are missing or hang, and does not hang with them."""

from __future__ import annotations

import os
import signal
import subprocess
import time
from collections.abc import Iterable
from pathlib import Path

from .._base import file_set
from .._base.runner import search_path
from .._nfs.nfs_mounts import OUR_BLOCK
from . import lasting
from .faults import Fault

FSTAB = Path("/etc/fstab")
ANSWER_SECONDS = 10
# Users' jobs can make a server slow.
LASTING_SECONDS = 120
MISSING, SILENT = "is not mounted", "does not answer"
# The first command asks the server, and has an automounter do its work.
PROBE = 'stat --file-system "$1/."; status=$?; findmnt --mountpoint "$1" || exit 2; exit $status'


def watched(sites_own: Iterable[str]) -> list[str]:
    lines = "".join(OUR_BLOCK.findall(file_set.read(FSTAB) or "")).splitlines()
    return sorted({*sites_own, *(row[1] for row in map(str.split, lines) if len(row) > 1 and row[0] != "#")})


def troubles(sites_own: Iterable[str]) -> dict[str, str]:
    quiet, variables = subprocess.DEVNULL, {"PATH": search_path()}
    probes = {
        path: subprocess.Popen(
            ["sh", "-c", PROBE, "probe", path], stdout=quiet, stderr=quiet, env=variables, start_new_session=True
        )
        for path in watched(sites_own)
    }
    deadline, found = time.monotonic() + ANSWER_SECONDS, {}
    for path, probe in probes.items():
        try:
            if status := probe.wait(max(deadline - time.monotonic(), 0)):
                found[path] = MISSING if status == 2 else SILENT
        except subprocess.TimeoutExpired:
            # Nobody waits for it, for some file systems let no signal through.
            os.killpg(probe.pid, signal.SIGKILL)
            found[path] = SILENT
    return found


def faults(sites_own: Iterable[str], remember: bool) -> list[Fault]:
    found = troubles(sites_own)
    long_silent = lasting.among("silence", found, LASTING_SECONDS, remember)
    return [
        Fault("shares", f"{path} {trouble}")
        for path, trouble in found.items()
        if trouble == MISSING or path in long_silent
    ]
