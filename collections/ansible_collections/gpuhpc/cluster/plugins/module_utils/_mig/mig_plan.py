"""Holds a layout against a host's GPUs, and says which of them must change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .._base.errors import ClusterError
from .._gpu import gpu_types
from . import mig_gpus
from .mig_gpus import Counts, Gpu, Slice

BALANCED = "balanced"
# As a count: as many as fit.
FILL = "fill"
EVERY_GPU = "all"
CAPABLE_GPUS = "capable"
# `gpus` is one of those two or a list of indexes, and `slices` is BALANCED or counts by profile. From mig-parted's
# files come `models`, which narrows a rule to PCI ids, and `optional`, with which a listed GPU may be absent.
Rule = Mapping[str, Any]


@dataclass(frozen=True)
class Change:
    gpu: Gpu
    is_split: bool
    # Both are a guess while the driver hides the GPU's profiles.
    counts: Counts
    slices: tuple[Slice, ...]

    def __str__(self) -> str:
        now = mig_gpus.describe(self.gpu.counts) if self.gpu.slices or not self.gpu.is_enabled else "no slices"
        if self.gpu.is_enabled != self.gpu.will_be_enabled:
            now += f" (MIG goes {'on' if self.gpu.will_be_enabled else 'off'} at the next reset)"
        then = mig_gpus.describe(self.counts) if self.slices or not self.is_split else "slices"
        return f"GPU {self.gpu.index}: {now} -> {then}"


def applies(rule: Rule, gpu: Gpu) -> bool:
    if rule.get("models") and not any(tuple(ids) == gpu.pci_ids[: len(ids)] for ids in rule["models"]):
        return False
    if rule["gpus"] == CAPABLE_GPUS:
        return gpu.is_capable
    return bool(rule["gpus"] == EVERY_GPU or gpu.index in rule["gpus"])


def wishes(gpus: Sequence[Gpu], rules: Sequence[Rule]) -> dict[Gpu, Any]:
    """Each GPU's wanted layout. The last rule for a GPU counts, and a GPU without one stays as it is."""
    for rule in rules:
        if isinstance(rule["gpus"], list) and not rule.get("optional") and max(rule["gpus"]) >= len(gpus):
            raise ClusterError(f"mig names GPU {max(rule['gpus'])}, but the GPUs here are 0 to {len(gpus) - 1}.")
    found = {gpu: rule["slices"] for rule in rules for gpu in gpus if applies(rule, gpu)}
    if not found and any(rule["slices"] for rule in rules):
        models = ", ".join(dict.fromkeys(gpu.name for gpu in gpus))
        cause = "is for other GPUs than these" if any(gpu.is_capable for gpu in gpus) else "needs GPUs that have MIG"
        raise ClusterError(f"The layout in mig {cause} ({models}). Set it only for the hosts that it fits.")
    return found


def refusal(gpu: Gpu, what: str) -> ClusterError:
    offered = ", ".join(f"{each.name} (up to {mig_gpus.most_that_fit(each)})" for each in gpu.profiles)
    return ClusterError(f"{gpu.label} {what}. Its profiles: {offered}. Choose from those in mig.")


def change_to(gpu: Gpu, wish: Any) -> Change:
    if not wish:
        return Change(gpu, False, {}, ())
    if not gpu.is_capable:
        raise ClusterError(f"{gpu.label} has no MIG. Take that GPU out of the variable mig.")
    if not gpu.profiles:
        if gpu.is_enabled:
            raise ClusterError(f"The driver lists no MIG profile for {gpu.label}. Install a newer one.")
        return Change(gpu, True, {} if wish == BALANCED else {k: 1 if v == FILL else v for k, v in wish.items()}, ())
    if wish == BALANCED:
        if not (wish := mig_gpus.balanced(gpu.profiles)):
            raise refusal(gpu, "has no balanced layout")
    elif unknown := sorted(wish.keys() - {profile.name for profile in gpu.profiles}):
        raise refusal(gpu, f"has no profile {unknown[0]}")
    counts = {name: mig_gpus.most_that_fit(gpu.profile(name)) if n == FILL else n for name, n in wish.items()}
    if not (slices := mig_gpus.place(gpu.profiles, counts)):
        raise refusal(gpu, f"has no room for {mig_gpus.describe(counts)}")
    return Change(gpu, True, counts, slices)


def changes(gpus: Sequence[Gpu], rules: Sequence[Rule]) -> list[Change]:
    wanted = [change_to(gpu, wish) for gpu, wish in wishes(gpus, rules).items()]
    return [each for each in wanted if each.is_split != each.gpu.is_enabled or not each.gpu.has(each.counts)]


def rules_that_keep(gpus: Iterable[Gpu]) -> list[Rule]:
    return [{"gpus": [gpu.index], "slices": gpu.counts} for gpu in gpus if gpu.is_capable and gpu.has(gpu.counts)]


def devices_after(gpus: Iterable[Gpu], planned: Iterable[Change]) -> dict[str, int]:
    """What slurmd will detect: counts by type."""
    by_gpu = {change.gpu: change for change in planned}
    devices: Counter[str] = Counter()
    for gpu in gpus:
        change = by_gpu.get(gpu) or Change(gpu, gpu.is_enabled, gpu.counts, gpu.slices)
        devices.update({gpu_types.detected_type(gpu.name, name): count for name, count in change.counts.items()})
        devices.update([] if change.is_split else [gpu_types.detected_type(gpu.name)])
    return dict(devices)


def check_single_strategy(devices: Mapping[str, int]) -> None:
    if len(devices) > 1 and any(map(gpu_types.is_slice, devices)):
        raise ClusterError(
            "mig_strategy is single, which needs equal slices on all GPUs, but the host would have "
            f"{', '.join(map(gpu_types.default_type, devices))}. Choose a layout all-PROFILE, or the strategy mixed."
        )
