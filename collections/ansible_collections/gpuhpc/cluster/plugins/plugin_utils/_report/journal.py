"""What this run has done and left. Ansible's workers share no memory, so it is a file that ends with the run."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ansible import constants

# In place of a host's name, for what concerns all.
CLUSTER = ""


class Change(NamedTuple):
    # As in "logrotate installed". Empty where the subject is a whole statement.
    outcome: str
    subject: str


class Entry(NamedTuple):
    host: str
    # change, action, note, pending or next
    kind: str
    text: str
    title: str = ""
    outcome: str = ""


def path() -> Path:
    return Path(constants.DEFAULT_LOCAL_TMP, "gpuhpc-journal")


def append(entries: list[Entry]) -> None:
    # One unbuffered write, so that the lines of two workers do not mix.
    with path().open("ab", buffering=0) as file:
        file.write("".join(json.dumps(entry) + "\n" for entry in entries).encode())


def add(hosts: Iterable[str], kind: str, text: str, title: str = "") -> None:
    append([Entry(host, kind, text, title) for host in hosts])


def add_changes(host: str, title: str, changes: Iterable[Change]) -> None:
    append([Entry(host, "change", change.subject, title, change.outcome) for change in changes])


def take() -> list[Entry]:
    """Returns the entries and empties the journal, for a further playbook of the same run."""
    lines = path().read_text().splitlines() if path().exists() else []
    path().unlink(missing_ok=True)
    return [Entry(*json.loads(line)) for line in lines]
