"""Reads one layout from a configuration file of NVIDIA's mig-parted."""

from __future__ import annotations

import re
from typing import Any

from ...module_utils._base.errors import ClusterError
from ...module_utils._mig import mig_plan
from ...module_utils._mig.mig_plan import Rule
from .._builds.source_checks import local_file
from . import mig_words
from .mig_words import shown

KEYS = ("devices", "device-filter", "mig-enabled", "mig-devices")
MOST_ENTRIES = 256


def is_number(value: Any) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def pci_ids(where: str, value: Any) -> list[int]:
    """The ids of a device-filter, of which YAML makes a number if it is unquoted."""
    if is_number(value):
        return [value]
    if not isinstance(value, str) or not re.fullmatch(r"(?i)0x[0-9a-f]{8}(:0x[0-9a-f]{8})?", value.strip()):
        raise ClusterError(f"{where}: the device-filter {shown(value)} is no PCI id. Write it like 0x20B010DE.")
    return [int(part, 16) for part in value.strip().split(":")]


def rule(where: str, entry: Any) -> Rule:
    if not isinstance(entry, dict) or not {"devices", "mig-enabled"} <= entry.keys() <= set(KEYS):
        found = shown(list(entry) if isinstance(entry, dict) else entry)
        raise ClusterError(
            f"{where}: an entry has {found}. It needs devices and mig-enabled, out of {', '.join(KEYS)}."
        )
    devices, slices = entry["devices"], entry.get("mig-devices") or {}
    is_list = isinstance(devices, list) and len(devices) <= MOST_ENTRIES and all(map(is_number, devices))
    if devices != "all" and not (is_list and min(devices, default=0) >= 0):
        raise ClusterError(f"{where}: devices is {shown(devices)}. Give all, or a list such as [0, 1].")
    if not isinstance(entry["mig-enabled"], bool) or not isinstance(slices, dict):
        raise ClusterError(f"{where}: mig-enabled must be true or false, and mig-devices a count for each profile.")
    counts = mig_words.counts(where, slices.items())
    if entry["mig-enabled"] and not counts:
        raise ClusterError(f"{where} turns MIG on without slices, and no job can use such a GPU. List its mig-devices.")
    if counts and not entry["mig-enabled"]:
        raise ClusterError(f"{where} has mig-devices where mig-enabled is false. Remove them, or enable it.")
    filters = entry.get("device-filter") or []
    return {
        "gpus": devices if is_list else mig_plan.EVERY_GPU,
        "optional": True,
        "models": [pci_ids(where, each) for each in (filters if isinstance(filters, list) else [filters])],
        "slices": counts,
    }


def rules(path: str, name: str) -> list[Rule]:
    with local_file("mig", path).open("rb") as file:
        document = mig_words.load_yaml(path, file.read(mig_words.LARGEST_TEXT + 1))
    if not isinstance(document, dict) or document.get("version") != "v1":
        raise ClusterError(
            f"{path} is no mig-parted file, which says `version: v1`. Of a ConfigMap, give the data alone."
        )
    if not isinstance(layouts := document.get("mig-configs"), dict) or not layouts:
        raise ClusterError(f"{path} has no layout under mig-configs.")
    by_name = {str(key): entries for key, entries in layouts.items()}
    if not name and len(by_name) == 1:
        [name] = by_name
    if name not in by_name:
        raise ClusterError(f"{path} has the layouts {', '.join(by_name)[:2000]}. Name one: `mig: {path}:NAME`.")
    if not isinstance(entries := by_name[name], list) or not 0 < len(entries) <= MOST_ENTRIES:
        raise ClusterError(f"{path}: {name} is not a list of 1 to {MOST_ENTRIES} entries, each starting with a dash.")
    return [rule(f"{path}: {name}", entry) for entry in entries]
