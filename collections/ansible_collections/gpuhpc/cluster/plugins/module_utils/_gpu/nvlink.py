"""A node's NVLink groups: GPUs that reach each other without PCIe, by their indexes in PCI order."""

from __future__ import annotations

import ctypes
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

from .._base import hostlist
from .._base.record_types import Found, HostRecord
from . import nvml
from .nvml import Nvml, PciInfo

SWITCH = -1
REMOTE_TYPE_SWITCH = 2
# NVML tells no count. A Blackwell GPU has 18.
MOST_LINKS = 64
NO_SUCH_LINK = (nvml.ERROR_INVALID_ARGUMENT, nvml.ERROR_NOT_SUPPORTED)
SWITCH_ON = "slurm_build_nvlink_guarantee: true"


def slot(pci: PciInfo) -> tuple[int, int, int]:
    return pci.domain, pci.bus, pci.device


def far_ends(library: Nvml, device: ctypes.c_void_p, slots: Mapping[tuple[int, int, int], int]) -> Iterator[int]:
    """Where a GPU's working links end. A link to a CPU, or to a GPU of another virtual machine, joins nothing here."""
    for link in range(MOST_LINKS):
        is_up, kind, pci = ctypes.c_uint(), ctypes.c_uint(), PciInfo()
        library.succeeds("nvmlDeviceGetNvLinkState", device, link, ctypes.byref(is_up), unless=NO_SUCH_LINK)
        if not is_up.value:
            continue
        library.succeeds("nvmlDeviceGetNvLinkRemoteDeviceType", device, link, ctypes.byref(kind), unless=NO_SUCH_LINK)
        if kind.value == REMOTE_TYPE_SWITCH:
            yield SWITCH
        elif (
            library.succeeds(
                "nvmlDeviceGetNvLinkRemotePciInfo_v2", device, link, ctypes.byref(pci), unless=NO_SUCH_LINK
            )
            and slot(pci) in slots
        ):
            yield slots[slot(pci)]


def read_from(library: Nvml) -> dict[str, Any]:
    devices = [library.device(index) for index in range(library.number("nvmlDeviceGetCount_v2"))]
    slots = {slot(library.pci(device)): index for index, device in enumerate(devices)}
    ends = [list(far_ends(library, device, slots)) for device in devices]
    return {**layout(ends), "links": sum(map(len, ends))}


def read(path: str = nvml.LIBRARY) -> dict[str, Any]:
    with nvml.opened(path) as library:
        return read_from(library)


def layout(ends: Sequence[Collection[int]]) -> dict[str, Any]:
    """The NVLink groups, from where each GPU's links end. In a partial mesh some GPUs meet only through others."""

    def are_linked(a: int, b: int) -> bool:
        return (b in ends[a] and a in ends[b]) or (SWITCH in ends[a] and SWITCH in ends[b])

    groups: list[list[int]] = []
    for gpu in range(len(ends)):
        joined = [group for group in groups if any(are_linked(gpu, other) for other in group)]
        groups = [group for group in groups if group not in joined]
        groups.append(sorted([gpu, *(other for group in joined for other in group)]))
    groups = sorted(group for group in groups if len(group) > 1)
    is_partial = not all(are_linked(*pair) for group in groups for pair in combinations(group, 2))
    return {"groups": groups, "is_partial": is_partial}


def groups_of(found: Found) -> list[list[int]]:
    return list(found.get("nvlink", {}).get("groups", []))


def spelled(group: Sequence[int]) -> str:
    is_run = list(group) == list(range(group[0], group[-1] + 1))
    return f"{group[0]}-{group[-1]}" if is_run else "+".join(map(str, group))


def features(found: Found) -> list[str]:
    sizes = Counter(map(len, groups_of(found)))
    if not sizes:
        return []
    names = ["nvlink", *(f"nvlink_{count}x{size}" for size, count in sorted(sizes.items()))]
    return names + (["nvlink_partial"] if found["nvlink"]["is_partial"] else [])


def loss(old: Found, new: Found) -> str | None:
    """Names a recorded NVLink group that has come apart. MIG switches a GPU's links off, which is no fault."""
    whole = {index for index, gpu in enumerate(new["gpus"]) if "slices" not in gpu}
    for group in groups_of(old):
        expected = whole.intersection(group)
        if len(expected) > 1 and not any(expected.issubset(each) for each in groups_of(new)):
            return f"an NVLink is down in the group of GPUs {spelled(group)}"
    if (
        groups_of(old)
        and groups_of(old) == groups_of(new)
        and new["nvlink"]["is_partial"] > old["nvlink"]["is_partial"]
    ):
        return "an NVLink is down between two GPUs of a group"
    recorded, working = (found.get("nvlink", {}).get("links", 0) for found in (old, new))
    if working < recorded and len(whole) == len(new["gpus"]):
        return f"{working} of {recorded} recorded NVLinks are up"
    return None


def can_split_jobs(found: Found) -> bool:
    whole = sum("slices" not in gpu for gpu in found.get("gpus", []))
    return any(len(group) < whole for group in groups_of(found))


def summary(records: Sequence[HostRecord], is_guaranteed: bool) -> list[str]:
    alike = defaultdict(list)
    for record in records:
        if groups := groups_of(record["found"]):
            partial = ", not each linked to each" if record["found"]["nvlink"]["is_partial"] else ""
            alike[", ".join(map(spelled, groups)) + partial].append(record["name"])
    lines = [f"{hostlist.fold(names)}: NVLink joins GPUs {text}" for text, names in alike.items()]
    if not is_guaranteed and (names := [record["name"] for record in records if can_split_jobs(record["found"])]):
        lines.append(f"On {hostlist.fold(names)} Slurm may split a job that fits one group. `{SWITCH_ON}` stops that.")
    return lines
