"""Edits /etc/hosts so that cluster hosts find each other, and themselves, at their cluster addresses."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path

PATH = Path("/etc/hosts")
BEGIN, END = "# BEGIN gpuhpc.cluster", "# END gpuhpc.cluster"
MOVED = "# moved off loopback by gpuhpc.cluster"


def off_loopback(line: str, address: str, own_names: Collection[str]) -> list[str]:
    """Moves the host's own names from a loopback line to its address.

    MPI tells its peers the address of its own host name. Debian's 127.0.1.1 would send each to itself.
    """
    old_address, *names = line.partition("#")[0].split() or [""]
    if line.endswith(MOVED):
        return [" ".join([address, *names, MOVED])]
    own = [name for name in names if name.partition(".")[0] in own_names and not name.startswith("localhost")]
    if not own or not old_address.startswith(("127.", "::1")):
        return [line]
    others = [name for name in names if name not in own]
    kept = [" ".join([old_address, *others])] if others else []
    return [*kept, " ".join([address, *own, MOVED])]


def updated(text: str, cluster_lines: list[str], address: str | None, own_names: Collection[str]) -> str:
    lines = re.sub(rf"^{BEGIN}$.*?^{END}$\n?", "", text, flags=re.MULTILINE | re.DOTALL).splitlines()
    if address:
        lines = [new for line in lines for new in off_loopback(line, address, own_names)]
    return "\n".join([*lines, *([BEGIN, *cluster_lines, END] if cluster_lines else []), ""])


def rewrite(cluster_lines: list[str], address: str | None, own_names: Collection[str]) -> None:
    """Writes /etc/hosts.

    In place, which keeps the file's SELinux label, and works where it is a mount. It is never cut short first.
    """
    with PATH.open("r+", errors="surrogateescape") as file:
        before = file.read()
        if (after := updated(before, cluster_lines, address, own_names)) != before:
            file.seek(0)
            file.write(after)
            file.truncate()
