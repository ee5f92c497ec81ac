"""gres.conf's lines for the nodes whose detected GPUs Slurm would reject, for the cores that they are near."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from .._base import hostlist
from .._base.record_types import Found, HostRecord
from .._gpu import gpu_types, nvlink


def is_unbound(found: Found) -> bool:
    """Whether gres.conf must list the GPUs without cores. Never with MIG, whose instances only autodetection finds."""
    return bool(found.get("sockets", {}).get("is_unbound")) and not any("slices" in gpu for gpu in found["gpus"])


def warnings(found: Found) -> list[str]:
    if found["sockets"].get("is_unbound") and not is_unbound(found):
        return ["Slurm rejects GPUs that are near neither one socket nor all. Change its NUMA setting, or end MIG."]
    return []


def of_node(record: HostRecord) -> Iterator[str]:
    found = record["found"]
    detected = [gpu_types.detected_type(gpu["name"]) for gpu in found["gpus"]]
    types = gpu_types.types_by_detected(detected, record["wanted"]["gpu_aliases"])
    has_types = found["detected_gpus"].keys().isdisjoint(gpu_types.UNNAMED_TYPES)
    for index, gpu in enumerate(found["gpus"]):
        group = next((group for group in nvlink.groups_of(found) if index in group), [])
        # The place of -1 also tells Slurm the GPU's index.
        links = ",".join(str(-1 if other == index else int(other in group)) for other in range(len(detected)))
        gpu_type = f" Type={types[detected[index]]}" if has_types else ""
        yield (
            f"NodeName={record['name']} AutoDetect=off Name=gpu{gpu_type} File=/dev/nvidia{gpu['minor']} "
            f"Links={links} Flags=nvidia_gpu_env"
        )


def render(records: Mapping[str, HostRecord]) -> str:
    names = hostlist.ordered(name for name, record in records.items() if is_unbound(record["found"]))
    return "".join(f"{line}\n" for name in names for line in of_node(records[name]))
