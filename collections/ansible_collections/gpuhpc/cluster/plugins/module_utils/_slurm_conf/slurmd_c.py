"""Reads the output of `slurmd -C`."""

from __future__ import annotations

import re
from typing import Any

from .._base.errors import ClusterError

NUMBERS = ("CPUs", "Boards", "SocketsPerBoard", "CoresPerSocket", "ThreadsPerCore", "RealMemory")
LARGEST_TEXT = 16 << 20
NODE_NAME = re.compile(r"\bNodeName=(\S+)")


def split_nodes(text: str) -> list[str]:
    """Cuts the joined output of several hosts into one piece for each."""
    if len(text) > LARGEST_TEXT:
        raise ClusterError(f"The `slurmd -C` output is over {LARGEST_TEXT >> 20} MB. Pass that command's output alone.")
    starts = [match.start() for match in NODE_NAME.finditer(text)]
    if not starts:
        raise ClusterError(
            f"`slurmd -C` printed no NodeName line, but {text.strip()[:300]!r}. "
            "Run it on the host, and repair what it reports."
        )
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)])]


def parse(text: str) -> dict[str, Any]:
    pieces = split_nodes(text)
    if len(pieces) > 1:
        raise ClusterError(f"The `slurmd -C` output has {len(pieces)} NodeName lines. Pass one host's output.")
    # A message on standard error can land inside the node line, so the keys are not looked for line by line.
    fields = dict(reversed([word.split("=", 1) for word in pieces[0].split() if "=" in word]))
    node: dict[str, Any] = {"NodeName": fields["NodeName"]}
    for key in NUMBERS:
        if not re.fullmatch(r"[1-9][0-9]{0,11}", fields.get(key, "")):
            raise ClusterError(
                f"`slurmd -C` printed no positive whole number for {key} of {node['NodeName']}. Pass its whole output."
            )
        node[key] = int(fields[key])
    if "Gres" in fields:
        node["Gres"] = fields["Gres"]
    return node


def gpu_counts(gres: str) -> dict[str, int]:
    """From gpu:TYPE:COUNT,... to counts by type. A GPU without a type has the type ''."""
    counts: dict[str, int] = {}
    for entry in filter(None, gres.split(",")):
        if not (match := re.fullmatch(r"gpu:(?:([^:\s]+):)?([0-9]{1,5})", entry)):
            raise ClusterError(f"`slurmd -C` printed the Gres {entry!r}, not gpu:TYPE:COUNT. Pass its output unedited.")
        counts[match[1] or ""] = counts.get(match[1] or "", 0) + int(match[2])
    return counts


def gpu_plugins(text: str) -> set[str]:
    return set(re.findall(r"with Autodetect=(\w+)", text))
