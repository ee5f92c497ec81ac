"""Gives a site's GPU hosts the hardware of a real machine, from the profile that `make gpu-check` saved there."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from . import gpus
from .commands import LabError
from .sites import Host

FORMAT = 1
LARGEST_FILE = 1 << 20
MOST_GPUS = 16
# Profiles come from other people's machines, and their words go into the hosts' scripts.
MODEL_PATTERNS = {
    "name": r"[\w .()+/-]{1,90}",
    "device_id": r"[0-9a-f]{4}",
    "memory_mib": r"\d{1,8}",
    "architecture": r"\d{1,10}",
    "capability": r"\d\d?\.\d",
}


def checked(value: Any, pattern: str) -> Any:
    if not re.fullmatch(pattern, str(value)):
        raise ValueError(f"it has the value {value!r:.80}")
    return value


def register(gpu: dict[str, Any]) -> str:
    """Returns the model's key. One that the lab knows by its device id keeps its MIG profiles."""
    gpu = {**gpu, "memory_mib": gpu["memory_mib"] or 0}
    model = {key: checked(gpu[key], pattern) for key, pattern in MODEL_PATTERNS.items()}
    known = next((each for each in gpus.MODELS.values() if each["device_id"] == model["device_id"]), {})
    key = f"profile-{model['device_id']}-{model['memory_mib']}"
    gpus.MODELS[key] = {**known, **model}
    return key


def hardware(profile: dict[str, Any]) -> dict[str, Any]:
    if profile["format"] != FORMAT or not 0 < len(profile["gpus"]) == len(profile["minors"]) <= MOST_GPUS:
        raise ValueError(f"the lab takes format {FORMAT}, with 1 to {MOST_GPUS} GPUs")
    minors = [int(minor) for minor in profile["minors"]]
    return {
        "gpus": [register(gpu) for gpu in profile["gpus"]],
        "driver": checked(profile["driver"], r"\d{3}(\.\d+){1,2}"),
        # A container may have been given only some of a machine's GPUs.
        "minors": [sorted(minors).index(minor) for minor in minors],
        "nvlink": [[int(index) for index in group] for group in profile["nvlink"]],
        "features": [checked(each, "nvswitch|nvlink5|infiniband") for each in profile["features"]],
    }


def apply(path: Path, hosts: list[Host]) -> list[Host]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError("it has over 1 MB")
        found = hardware(json.loads(path.read_bytes()))
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise LabError(f"{path} is no profile of `make gpu-check`: {error}") from None
    return [replace(host, **found) if host.gpus else host for host in hosts]
