"""A GPU as MIG sees it: its profiles, its slices, and where further ones fit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

# By a GPU's compute units: how many slices of each size NVIDIA's all-balanced has.
BALANCED = {7: {1: 2, 2: 1, 3: 1}, 4: {1: 2, 2: 1}}
# Numbers of slices by profile name. No slice means a whole GPU.
Counts = dict[str, int]


@dataclass(frozen=True)
class Profile:
    name: str
    id: int
    compute_units: int
    most: int
    memory_units: int
    starts: tuple[int, ...]

    @property
    def is_plain(self) -> bool:
        return self.name.endswith("gb")

    @property
    def takes_media_engines(self) -> bool:
        """Whether it needs the media engines, of which a GPU has one set."""
        return "+me" in self.name


@dataclass(frozen=True, order=True)
class Slice:
    start: int
    profile: str
    # The size of each compute instance in it. Ours have one, which fills the slice.
    compute_instances: tuple[int, ...]


@dataclass(frozen=True)
class Gpu:
    index: int
    name: str
    minor: int
    # Device and vendor, then those of the subsystem, as mig-parted writes them.
    pci_ids: tuple[int, int]
    is_capable: bool = False
    is_enabled: bool = False
    # The mode after the next reset.
    will_be_enabled: bool = False
    # Drivers such as 535 list none while the mode is off.
    profiles: tuple[Profile, ...] = ()
    slices: tuple[Slice, ...] = ()

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Gpu:
        profiles = tuple(Profile(**{**each, "starts": tuple(each["starts"])}) for each in data["profiles"])
        slices = tuple(
            Slice(each["start"], each["profile"], tuple(each["compute_instances"])) for each in data["slices"]
        )
        return cls(**{**data, "pci_ids": tuple(data["pci_ids"]), "profiles": profiles, "slices": slices})

    @property
    def label(self) -> str:
        return f"GPU {self.index} ({self.name})"

    @property
    def counts(self) -> Counts:
        return dict(Counter(each.profile for each in self.slices))

    def profile(self, name: str) -> Profile:
        return next(profile for profile in self.profiles if profile.name == name)

    @property
    def has_only_full_slices(self) -> bool:
        return all(each.compute_instances == (self.profile(each.profile).compute_units,) for each in self.slices)

    def has(self, counts: Counts) -> bool:
        modes_fit = self.is_enabled == self.will_be_enabled == bool(counts)
        return modes_fit and self.counts == counts and self.has_only_full_slices


def describe(counts: Mapping[str, int]) -> str:
    return " + ".join(f"{count} x {name}" for name, count in sorted(counts.items(), reverse=True)) or "whole"


def place(profiles: Iterable[Profile], counts: Counts) -> tuple[Slice, ...] | None:
    """Tries every placement, so None means that there is none. The same input gives the same one."""
    used = [profile for profile in profiles if counts.get(profile.name)]
    if any(counts[profile.name] > profile.most for profile in used):
        return None
    if sum(counts[profile.name] for profile in used if profile.takes_media_engines) > 1:
        return None
    largest_first = sorted(used, key=lambda profile: (-profile.memory_units, len(profile.starts), profile.name))
    return extend((), frozenset(), [profile for profile in largest_first for _slice in range(counts[profile.name])])


def extend(placed: tuple[Slice, ...], taken: frozenset[int], rest: list[Profile]) -> tuple[Slice, ...] | None:
    if not rest:
        return placed
    profile = rest[0]
    # Equal slices can trade places, so one order of them is enough.
    first = placed[-1].start if placed and placed[-1].profile == profile.name else 0
    for start in sorted(start for start in profile.starts if start >= first):
        units = frozenset(range(start, start + profile.memory_units))
        one_more = (*placed, Slice(start, profile.name, (profile.compute_units,)))
        if not units & taken and (whole := extend(one_more, taken | units, rest[1:])):
            return whole
    return None


def most_that_fit(profile: Profile) -> int:
    """How many instances of a profile can be placed. An A30 can claim more than its placements hold."""
    return max((count for count in range(profile.most + 1) if place([profile], {profile.name: count})), default=0)


def balanced(profiles: Iterable[Profile]) -> Counts:
    """The layout all-balanced, or nothing for a GPU that has none."""
    plain = sorted((each for each in profiles if each.is_plain), key=lambda each: each.memory_units, reverse=True)
    smallest = {profile.compute_units: profile.name for profile in plain}
    sizes = BALANCED.get(max(smallest, default=0), {})
    return {smallest[size]: count for size, count in sizes.items()} if sizes.keys() <= smallest.keys() else {}


def layout_name(gpus: Iterable[Gpu]) -> str:
    """The layout's name in the GPU Operator's words. Empty where no GPU has MIG."""
    names = {name_of_one(gpu) for gpu in gpus if gpu.is_capable}
    return "custom" if len(names) > 1 else "".join(names)


def name_of_one(gpu: Gpu) -> str:
    if not gpu.is_enabled:
        return "all-disabled"
    named = {f"all-{each.name.replace('+', '.')}": {each.name: most_that_fit(each)} for each in gpu.profiles}
    named["all-balanced"] = balanced(gpu.profiles)
    return next((name for name, counts in named.items() if counts and gpu.has(counts)), "custom")
