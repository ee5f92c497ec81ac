"""Names a node's GPUs for --gres and --constraint."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from .errors import ClusterError

UNNAMED_TYPES = ("", "unknown")
TYPE_NAME = re.compile(r"[a-z0-9][a-z0-9_.+-]*")
# On cards of these sizes ECC takes a sixteenth of the memory out of NVML's total.
GDDR_SIZES_GB = (8, 12, 16, 20, 24, 32, 48)


def default_type(detected: str) -> str:
    return detected.removeprefix("nvidia_")


def model(nvml_name: str) -> str:
    return default_type(re.sub(r"[^a-z0-9.-]", "_", nvml_name.lower()))


def normalized_aliases(aliases: Mapping[str, Any]) -> dict[str, str]:
    result = {default_type(str(name).lower()): str(alias).lower() for name, alias in aliases.items()}
    for name, alias in result.items():
        if not TYPE_NAME.fullmatch(alias) or alias not in f"nvidia_{name}" or alias.isdigit():
            raise ClusterError(
                f"slurm_gpu_aliases: Slurm cannot match {alias!r} to the GPU {name}. Use a part of that name."
            )
    return result


def replay_slurm_matching(detected: Mapping[str, int], configured: Mapping[str, int]) -> Counter[tuple[str, str]]:
    """Slurm sorts both lists longest first; each device takes the first free type that is a part of its name."""

    def longest_first(counts: Mapping[str, int]) -> list[str]:
        return sorted(Counter(counts).elements(), key=lambda name: (-len(name), name))

    free = longest_first(configured)
    matches: Counter[tuple[str, str]] = Counter()
    for device in longest_first(detected):
        if taken := next((name for name in free if name in device), None):
            free.remove(taken)
            matches[device, taken] += 1
    return matches


def configured_counts(detected: Mapping[str, int], aliases: Mapping[str, Any]) -> dict[str, int]:
    """GPU counts by the type that users ask for."""
    # Slurm refuses typed and untyped GPUs on one node.
    if any(name in UNNAMED_TYPES for name in detected):
        return {"": sum(detected.values())}
    aliases = normalized_aliases(aliases)
    types = {name: aliases.get(default_type(name), default_type(name)) for name in detected}
    counts: Counter[str] = Counter()
    for name, count in detected.items():
        counts[types[name]] += count
    if replay_slurm_matching(detected, counts) != {(name, types[name]): count for name, count in detected.items()}:
        raise ClusterError(
            f"Slurm would mix up the GPUs {', '.join(detected)} under the types {', '.join(counts)}. "
            "Give them names in slurm_gpu_aliases that fit one of them only."
        )
    return dict(sorted(counts.items()))


def nominal_memory_gb(memory_mib: int) -> int:
    """The size on the data sheet, by which users choose."""
    with_ecc = memory_mib / 1024 * 16 / 15
    return next((size for size in GDDR_SIZES_GB if abs(with_ecc / size - 1) < 0.005), math.ceil(memory_mib / 1024))


def features(gpus: list[Mapping[str, Any]]) -> list[str]:
    names = []
    for gpu in gpus:
        memory = gpu["memory_mib"] and f"vram{nominal_memory_gb(gpu['memory_mib'])}gb"
        names += [model(gpu["name"]), memory, gpu["generation"]]
    return list(dict.fromkeys(filter(None, names)))
