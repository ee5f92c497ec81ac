"""Says in an admin's terms how one slurm.conf differs from another."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from .._base import hostlist
from . import conf_text
from .conf_text import Settings

UNSET = "unset"
TIME = re.compile(r"(?:(\d+)-)?(\d+)(?::(\d+))?(?::(\d+))?")
LONGEST_VALUE = 80
Fields = Mapping[str, str]


def seconds(text: str) -> int | None:
    """A Slurm time, or None for a word such as UNLIMITED.

    Without days, Slurm reads one or two numbers as minutes and seconds. With days, as hours and minutes.
    """
    if not (match := TIME.fullmatch(text)):
        return None
    days, *numbers = match.groups()
    given = [int(number) for number in numbers if number is not None]
    hours, minutes, rest = [*given, 0, 0][:3] if days or len(given) == 3 else [0, *given, 0][:3]
    return ((int(days or 0) * 24 + hours) * 60 + minutes) * 60 + rest


def duration(text: str) -> str:
    """A Slurm time in words."""
    if (left := seconds(text)) is None:
        return text
    words = []
    for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)):
        count, left = divmod(left, size)
        if count:
            words.append(f"{count} {unit}{'' if count == 1 else 's'}")
    return " ".join(words) or "0"


def shown(key: str, value: str) -> str:
    if "pass" in key.lower() and value != UNSET:
        return "a secret"
    text = duration(value) if key.lower() in conf_text.DURATION_KEYS else value
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}..."


def differences(old: Fields, new: Fields) -> list[str]:
    spelled = {key.lower(): key for key in (*old, *new)}
    before, after = ({key.lower(): value for key, value in each.items()} for each in (old, new))
    return [
        f"{key} {shown(key, before.get(lower, UNSET))} to {shown(key, after.get(lower, UNSET))}"
        for lower, key in spelled.items()
        if before.get(lower) != after.get(lower)
    ]


def named_lines(settings: Settings, key: str) -> Iterator[tuple[str, dict[str, str]]]:
    for line in settings.get(key, ("", []))[1]:
        fields = dict(re.findall(r' (\w+)=("[^"]*"|\S+)', line))
        fields.pop("NodeAddr", None)
        yield line.split()[0], fields


def node_changes(old: Settings, new: Settings) -> list[str]:
    before, after = (
        {name: fields for names, fields in named_lines(each, "nodename") for name in hostlist.expand(names)}
        for each in (old, new)
    )
    alike = defaultdict(list)
    for name in {**before, **after}:
        if name not in after:
            alike["removed from Slurm"].append(name)
        elif name not in before:
            gres = after[name].get("Gres")
            alike[f"added to Slurm with Gres={gres}" if gres else "added to Slurm"].append(name)
        elif before[name] != after[name]:
            alike[", ".join(differences(before[name], after[name]))].append(name)
    return [f"{hostlist.fold(names)}: {text}" for text, names in alike.items()]


def partition_changes(old: Settings, new: Settings) -> Iterator[str]:
    before, after = (dict(named_lines(each, "partitionname")) for each in (old, new))
    for name in {**before, **after}:
        if name not in before or name not in after:
            yield f"partition {name} {'added' if name in after else 'removed'}"
        elif before[name] != after[name]:
            yield f"{name}: {', '.join(differences(before[name], after[name]))}"


def describe(old: Settings, new: Settings) -> list[str]:
    before, after = (
        {key: " ".join(values) for lower, (key, values) in each.items() if lower not in ("nodename", "partitionname")}
        for each in (old, new)
    )
    keys = [f"slurm.conf: {text}" for text in differences(before, after)] if old else ["slurm.conf written"]
    return [*keys, *node_changes(old, new), *partition_changes(old, new)]
