"""What it means for the summary that a host was not reached."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from .journal import Entry

EVERYONE = "all"


def outdated(
    entries: Sequence[Entry], titles: Collection[str], reached: Collection[str], absent: list[str]
) -> list[str]:
    """The absent nodes, if a role of `titles` has changed every node that was reached. On some only, that is drift."""
    changed = {(entry.host, entry.title) for entry in entries if entry.kind == "change"}
    is_for_all = reached and any(all((host, title) in changed for host in reached) for title in titles)
    return absent if is_for_all else []


def pending(missed: Mapping[str, list[str]], absent: Sequence[str]) -> list[Entry]:
    """`missed` has whose jobs are kept off each node. `absent` hosts lack this run's changes."""
    texts = dict.fromkeys(absent, "lacks this run's changes")
    for host, owners in missed.items():
        whose = "jobs" if EVERYONE in owners else f"jobs of {', '.join(owners)}"
        texts[host] = f"has missed a change, and takes no new {whose}"
    return [Entry(host, "pending", text) for host, text in texts.items()]
