"""Reads Slurm's files as Slurm does, however a person wrote them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from .._base import file_set
from .._base.errors import ClusterError
from . import conf_text
from .conf_text import Settings

# The rest of such a line belongs to it.
LINE_KEYS = {*conf_text.LINE_KEYS, "nodename", "partitionname", "frontendname"}
ASSIGNMENT = re.compile(r"""(\w+)\s*[-*+/]?=\s*(?:"([^"]*)"|(\S*))""")
DEEPEST_INCLUDE = 20


def logical_lines(text: str) -> Iterator[str]:
    """The lines without comments and escapes. A backslash at the end joins the next line."""
    start = ""
    for line in [*text.splitlines(), ""]:
        kept = "".join(re.findall(r"^(?:[^#\\]|\\.?)*", line)).rstrip()
        goes_on = (len(kept) - len(kept.rstrip("\\"))) % 2
        start += kept[:-1] if goes_on else kept
        if not goes_on:
            yield re.sub(r"\\(.)", r"\1", start).strip()
            start = ""


def parse(text: str, read_included: Callable[[str], str] = lambda name: "") -> Settings:
    result: Settings = {}

    def add(text: str, depth: int) -> None:
        if depth > DEEPEST_INCLUDE:
            raise ClusterError(f"Slurm's files include each other over {DEEPEST_INCLUDE} deep. Break the circle.")
        for line in logical_lines(text):
            if include := re.match(r"(?i)include\s+(\S+)", line):
                cluster = (conf_text.value_of(result, "ClusterName") or "").lower()
                add(read_included(include[1].replace("%c", cluster)), depth + 1)
                continue
            for match in ASSIGNMENT.finditer(line):
                key, values = result.setdefault(match[1].lower(), (match[1], []))
                if key.lower() in LINE_KEYS:
                    values.append(line[match.start() :].partition("=")[2].strip())
                    break
                values.append(match[2] or match[3] or "")

    add(text, 0)
    return result


def read(path: Path | None) -> Settings:
    if path is None:
        return {}
    return parse(file_set.read(path) or "", lambda name: file_set.read(path.parent / name) or "")
