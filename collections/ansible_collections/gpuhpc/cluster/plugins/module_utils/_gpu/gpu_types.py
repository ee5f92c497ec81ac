"""Names a node's GPUs for --gres and --constraint."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .._base.errors import ClusterError

UNNAMED_TYPES = ("", "unknown")
TYPE_NAME = re.compile(r"[a-z0-9][a-z0-9_.+-]*")
# On cards of these sizes ECC takes a sixteenth of the memory out of NVML's total.
GDDR_SIZES_GB = (8, 12, 16, 20, 24, 32, 48)


def default_type(detected: str) -> str:
    return detected.removeprefix("nvidia_")


def detected_type(nvml_name: str, profile: str = "") -> str:
    """What slurmd calls a whole GPU, or a slice of it."""
    whole = nvml_name.lower().replace(" ", "_")
    return f"{whole.partition('-')[0]}_{profile}" if profile else whole


def is_slice(detected: str) -> bool:
    return re.search(r"_(\d+c\.)?\d+g\.\d+gb", detected) is not None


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
    """Pairs detected and configured types as Slurm does.

    Slurm sorts both lists longest first; each device takes the first free type that is a part of its name.
    """

    def longest_first(counts: Mapping[str, int]) -> list[str]:
        return sorted(Counter(counts).elements(), key=lambda name: (-len(name), name))

    free = longest_first(configured)
    matches: Counter[tuple[str, str]] = Counter()
    for device in longest_first(detected):
        if taken := next((name for name in free if name in device), None):
            free.remove(taken)
            matches[device, taken] += 1
    return matches


def types_by_detected(detected: Iterable[str], aliases: Mapping[str, Any]) -> dict[str, str]:
    aliases = normalized_aliases(aliases)
    return {name: aliases.get(default_type(name), default_type(name)) for name in detected}


def types_to_ask_by_name(detected: Mapping[str, int], aliases: Mapping[str, Any], strategy: str) -> set[str]:
    """The slices that a request without a type must not get."""
    if (strategy == "single" and len(detected) == 1) or any(name in UNNAMED_TYPES for name in detected):
        return set()
    types = types_by_detected(detected, aliases)
    return set(types.values()) - {alias for name, alias in types.items() if not is_slice(name)}


def configured_counts(detected: Mapping[str, int], aliases: Mapping[str, Any]) -> dict[str, int]:
    """GPU counts by the type that users ask for."""
    # Slurm refuses typed and untyped GPUs on one node.
    if any(name in UNNAMED_TYPES for name in detected):
        return {"": sum(detected.values())}
    types = types_by_detected(detected, aliases)
    counts: Counter[str] = Counter()
    for name, count in detected.items():
        counts[types[name]] += count
    if replay_slurm_matching(detected, counts) != {(name, types[name]): count for name, count in detected.items()}:
        raise ClusterError(
            f"Slurm would mix up the GPUs {', '.join(detected)} under the types {', '.join(counts)}. "
            "Give them names in slurm_gpu_aliases that fit one of them only."
        )
    return dict(sorted(counts.items()))


def gres(counts: Mapping[str, int]) -> str:
    return ",".join(":".join(filter(None, ("gpu", name, str(count)))) for name, count in counts.items())


def nominal_memory_gb(memory_mib: int) -> int:
    """The size on the data sheet, by which users choose."""
    with_ecc = memory_mib / 1024 * 16 / 15
    return next((size for size in GDDR_SIZES_GB if abs(with_ecc / size - 1) < 0.005), math.ceil(memory_mib / 1024))


def memory_features(gpu: Mapping[str, Any]) -> list[str]:
    """The node features for a GPU's memory, or for that of its MIG instances."""
    if "slices" in gpu:
        return [f"vram{size}" for each in gpu["slices"] for size in re.findall(r"\d+gb", each["profile"])]
    return [f"vram{nominal_memory_gb(gpu['memory_mib'])}gb"] if gpu["memory_mib"] else []


def features(gpus: Sequence[Mapping[str, Any]], mig_layout: str = "") -> list[str]:
    names = [name for gpu in gpus for name in (model(gpu["name"]), *memory_features(gpu), gpu["generation"])]
    names += ["mig_capable", f"mig_{mig_layout}"] if mig_layout else []
    return list(dict.fromkeys(filter(None, names)))
