"""Merges a site's settings into Slurm's Key=Value files, so that a value stays one value."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from .._base.errors import ClusterError

# A site's flags join ours instead of replacing them.
FLAG_KEYS = {
    *("prologflags", "slurmctldparameters", "reconfigflags", "grestypes", "jobsubmitplugins", "features", "gres"),
    *("accountingstoragetres", "accountingstorageenforce", "slurmdparameters", "propagateresourcelimitsexcept"),
}
# These start a line of several settings.
LINE_KEYS = {"nodeset", "downnodes", "poweraction"}
# Of any other key, Slurm keeps only the last line.
REPEATING_KEYS = {*LINE_KEYS, "include", "slurmctldhost", "prolog", "epilog", "prologslurmctld", "epilogslurmctld"}
# YAML reads an unquoted OFF or no as false. These keys have other words than NO and YES, or none for true.
WORDS_FOR_BOOLEANS = {
    "preemptmode": {False: "OFF"},
    "cpubind": {False: "off"},
    **{key: {False: "0", True: "1"} for key in ("jobrequeue", "jobfileappend", "killonbadexit", "groupupdateforce")},
}
# YAML reads an unquoted 1:00:00 as 3600, which Slurm would take for minutes.
DURATION_KEYS = {"maxtime", "defaulttime", "preemptexempttime", "prioritydecayhalflife", "prioritymaxage"}
LONGEST_VALUE = 65536

# By lower-case key: the key as spelled, and its values. No values removes the key.
Settings = dict[str, tuple[str, list[str]]]


def scalar_text(where: str, key: str, value: Any) -> str:
    if isinstance(value, bool):
        words = WORDS_FOR_BOOLEANS.get(key.lower(), {False: "NO", True: "YES"})
        if value not in words:
            raise ClusterError(f"{where}: {key} cannot be on or true. Name one of Slurm's values for it.")
        return words[value]
    if not isinstance(value, (str, int, float)):
        raise ClusterError(f"{where}: {key} holds a nested or empty value. Give text, a number or a flat list.")
    if key.lower() in DURATION_KEYS and not isinstance(value, str) and value >= 60:
        raise ClusterError(
            f"{where}: {key} is the number {value}, which is also how YAML reads a time with colons. "
            'Put it in quotes: "1:00:00", or "60" for minutes.'
        )
    text = str(value).strip()
    if re.search(r'[\x00-\x1f\x7f"]', text) or len(text) > LONGEST_VALUE:
        raise ClusterError(
            f"{where}: {key} holds a line break, a control character, a double quote or over {LONGEST_VALUE} "
            "characters, which Slurm's files cannot. Shorten it to one plain line."
        )
    return text


def settings(where: str, values: Mapping[Any, Any]) -> Settings:
    result: Settings = {}
    for key, value in values.items():
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", str(key)):
            raise ClusterError(f"{where}: {key!r:.80} is not a Slurm key. Write `Key: value`, with Slurm's spelling.")
        if key.lower() in result:
            raise ClusterError(f"{where}: {key} is set twice, in different letter case. Keep one.")
        items = [] if value is None else value if isinstance(value, list) else [value]
        texts = [text for item in items if (text := scalar_text(where, key, item))]
        if texts and key.lower() not in REPEATING_KEYS:
            texts = [(":" if key.lower() == "plugindir" else ",").join(texts)]
        result[key.lower()] = (key, texts)
    return result


def merged(ours: Settings, sites: Settings) -> Settings:
    result = dict(ours)
    for lower, (key, values) in sites.items():
        key, our_values = ours.get(lower, (key, []))
        if lower in FLAG_KEYS:
            flags = [flag.strip() for value in (*our_values, *values) for flag in value.split(",")]
            values = [",".join({flag.lower(): flag for flag in flags}.values())] if flags else []
        result[lower] = (key, values)
    return result


def assignment(key: str, value: str) -> str:
    escaped = re.sub(r"([\\#])", r"\\\1", value)
    if key.lower() == "include":
        return f"Include {escaped}"
    return f'{key}="{escaped}"' if " " in value and key.lower() not in LINE_KEYS else f"{key}={escaped}"


def one_line(values: Settings) -> str:
    """A node or partition line, where a list becomes Slurm's comma-separated form."""
    return " ".join(assignment(key, ",".join(items)) for key, items in values.values() if items)


def file_settings(text: str) -> Settings:
    """The first key of each line, with the rest of the line."""
    result: Settings = {}
    for key, value in re.findall(r"^(\w+)=(.*)$", text, re.MULTILINE):
        result.setdefault(key.lower(), (key, []))[1].append(value)
    return result


def value_of(values: Settings, key: str) -> str | None:
    items = values.get(key.lower(), (key, []))[1]
    return items[-1] if items else None


def merge_into_file(text: str, sites: Settings, write: Callable[[str, str], str] = assignment) -> str:
    """Keeps the file's order and comments. Keys that it lacks go at the end."""
    ours = file_settings(text)
    final = merged(ours, sites)

    def lines_of(lower: str) -> str:
        key, values = final[lower]
        return "".join(f"{write(key, value)}\n" for value in values)

    body = re.sub(r"^(\w+)=.*\n", lambda line: lines_of(line[1].lower()), text.rstrip() + "\n", flags=re.MULTILINE)
    added = "".join(lines_of(lower) for lower in sites if lower not in ours)
    return f"{body}\n# From the inventory\n{added}" if added else body


def state_folder(settings: Settings) -> Path:
    return Path(value_of(settings, "StateSaveLocation") or "/var/spool")
