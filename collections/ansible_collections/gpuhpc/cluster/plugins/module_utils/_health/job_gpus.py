"""Which GPUs each job on this node has. It is noted at the job's start, because Slurm forgets it at the end."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from .._base import file_set
from .._base.runner import attempt
from .._slurm.jobs import node_names
from .known_gpus import Gpus

FOLDER = Path("/run/gpuhpc/job-gpus")


def numbers_of_shared(details: str, name: str) -> list[int] | None:
    """From `scontrol --details show job`, which lists for each device how many of its shards the job has."""
    for nodes, counts in re.findall(r"^ +Nodes=(\S+) .*GRES=\S*?shard[^(\s]*\(([0-9/,]+)\)", details, re.MULTILINE):
        if name in node_names(nodes):
            return [number for number, count in enumerate(counts.split(",")) if not count.startswith("0/")]
    return None


def numbers(job: str, name: str, listed: str, has_shards: bool) -> list[int]:
    """Slurm's numbers of the job's devices. Those that it lists to a prolog are wrong for shards."""
    shared = (
        numbers_of_shared(attempt(["scontrol", "--details", "show", "job", job]).stdout, name) if has_shards else None
    )
    return shared or [int(number) for number in listed.split(",") if number.isdecimal()]


def uuids(device_numbers: list[int], known: Gpus) -> list[str]:
    # Slurm numbers the whole GPUs in PCI order, and then the MIG instances by their device files.
    split = sorted((gpu for gpu in known if gpu.get("slices")), key=lambda gpu: gpu["minor"])
    devices = [gpu["uuid"] for gpu in known if not gpu.get("slices")]
    devices += [gpu["uuid"] for gpu in split for _instance in gpu["slices"]]
    return [uuid for number, uuid in enumerate(devices) if number in device_numbers]


def note(job: str, run_number: int, own: list[str]) -> None:
    # Users can fill /run, and a prolog that fails drains the node.
    with suppress(OSError):
        FOLDER.mkdir(parents=True, exist_ok=True)
        (FOLDER / job).write_text(" ".join([str(run_number), *own]))


def has_any(job: str) -> bool:
    return (FOLDER / job).exists()


def of(job: str, run_number: int) -> set[str]:
    """Empty for another run than the noted one, such as the next run of a job that has just been requeued."""
    words = (file_set.read(FOLDER / job) or "").split()
    return set(words[1:]) if words[:1] == [str(run_number)] else set()


def forget(job: str) -> None:
    (FOLDER / job).unlink(missing_ok=True)
