"""Finds a Slurm outside the distribution's folders: by its units, its daemons, and the usual prefixes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .._base.runner import attempt

DAEMONS = ("slurmctld", "slurmd", "slurmdbd")
PREFIXES = ("opt/*", "opt/*/*", "usr/local", "usr/local/*", "cm/shared/apps/slurm/*")


class Daemon(NamedTuple):
    program: Path
    # Its arguments and variables.
    words: str = ""

    def configurations(self) -> list[Path]:
        prefix = self.program.parents[1]
        named = re.findall(r"(?:SLURM_CONF=|\s-f\s*)(/[^\s;]+)", self.words)
        return [*map(Path, named), prefix / "etc/slurm.conf", prefix / "etc/slurm/slurm.conf"]


def running(root: Path) -> Iterator[Daemon]:
    for process in root.glob("proc/[0-9]*"):
        # It may end meanwhile.
        with suppress(OSError):
            # A user can give any program that name.
            if (process / "comm").read_text(errors="replace").strip() in DAEMONS and process.stat().st_uid < 1000:
                words = b" ".join((process / name).read_bytes() for name in ("cmdline", "environ"))
                yield Daemon((process / "exe").readlink(), words.replace(b"\0", b" ").decode(errors="replace"))


def with_units() -> Iterator[Daemon]:
    for unit in attempt(["systemctl", "show", "--property=ExecStart,Environment", *DAEMONS]).stdout.split("\n\n"):
        if program := re.search(r"path=(/\S+/\S+)", unit):
            yield Daemon(Path(program[1]), unit)


def daemons(root: Path = Path("/")) -> list[Daemon]:
    installed = [Daemon(path) for prefix in PREFIXES for name in DAEMONS for path in root.glob(f"{prefix}/sbin/{name}")]
    return [
        each
        for each in (*running(root), *with_units(), *installed)
        if len(each.program.parents) > 1 and each.program.exists()
    ]
