"""The processes that keep a GPU from changing."""

from __future__ import annotations

import pwd
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .._base import daemons
from .._base.runner import run

# They keep every GPU open, and lose no work by a restart.
MONITORS = (
    "gpuhpc-sampler",
    "dcgm-exporter",
    "nvidia-dcgm-exporter",
    "nvsm",
    "nvidia-dcgm",
    "dcgm",
    "nvidia-persistenced",
)
# It opens them only for moments.
HEALTH_WATCH = "gpuhpc-health"


def pids_with_open(minor: int) -> set[int]:
    return {int(process.name) for process in Path("/proc").glob("[0-9]*") if minor in open_minors(process)}


def open_minors(process: Path) -> set[int]:
    minors = set()
    for link in open_files(process):
        # A file may close, and its process end, while we look.
        with suppress(OSError):
            if match := re.fullmatch(r"/dev/nvidia([0-9]+)", str(link.readlink())):
                minors.add(int(match[1]))
    return minors


def open_files(process: Path) -> list[Path]:
    with suppress(OSError):
        return list((process / "fd").iterdir())
    return []


def describe_one(pid: int) -> str:
    process = Path("/proc", str(pid))
    with suppress(OSError, KeyError):
        program = (process / "comm").read_text(errors="replace").strip()
        return f"{program} (pid {pid}, user {pwd.getpwuid(process.stat().st_uid).pw_name})"
    return f"pid {pid}"


def describe(pids: Iterable[int]) -> str:
    return ", ".join(map(describe_one, sorted(pids))) or "a kernel module such as nvidia_drm or nvidia_peermem"


@contextmanager
def monitors_paused() -> Iterator[None]:
    active = daemons.active(*MONITORS, HEALTH_WATCH)
    try:
        if active:
            run(["systemctl", "stop", *active])
        yield
    finally:
        if active:
            run(["systemctl", "start", *active])
