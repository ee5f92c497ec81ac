"""What it means for the summary that a host was not reached."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from ...module_utils._slurm.missed_changes import EVERYONE
from .journal import Entry


def outdated(
    entries: Sequence[Entry], titles: Collection[str], reached: Collection[str], absent: list[str]
) -> list[str]:
    """The absent nodes, if a role of `titles` has changed every node that was reached. On some only, that is drift."""
    changed = {(entry.host, entry.title) for entry in entries if entry.kind == "change"}
    general = [title for title in titles if reached and all((host, title) in changed for host in reached)]
    # One that failed later has had its change.
    return [host for host in absent if any((host, title) not in changed for title in general)]


def pending(missed: Mapping[str, list[str]], absent: Sequence[str]) -> list[Entry]:
    """`missed` has whose jobs are kept off each node. `absent` hosts lack this run's changes."""
    texts = dict.fromkeys(absent, "lacks this run's changes")
    for host, owners in missed.items():
        whose = "jobs" if EVERYONE in owners else f"jobs of {', '.join(owners)}"
        texts[host] = f"has missed a change, and takes no new {whose}"
    return [Entry(host, "pending", text) for host, text in texts.items()]
