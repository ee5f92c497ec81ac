"""Judges what validation jobs report, and lays the results out."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .._base import hostlist, listing
from .._slurm.slurmctld import NodeState

# One job makes these on all idle nodes of a partition.
JOINT_CHECKS = ("MPI", "PMIx", "ports")
CHECKS = ("registered", "GPUs", "nvidia-smi", "confinement", *JOINT_CHECKS, "CUDA", "PyTorch")
# A site may let jobs exceed their request, with AllowedRAMSpace.
MEMORY_ALLOWANCE = 2
PTX_ADVICE = " The driver is older than the toolkit: upgrade it, set an older cuda_version, or use nvcc -arch=native."
Report = Mapping[str, Any]


class Verdict(NamedTuple):
    result: str
    detail: str = ""


PASSED = Verdict("passed")
NOT_APPLICABLE = Verdict("-")


def failed(detail: str) -> Verdict:
    return Verdict("FAILED", detail)


def not_run(reason: str) -> Verdict:
    return Verdict("not run", reason)


def unavailable(state: NodeState) -> str | None:
    if state.registration_problem:
        return "the node is not registered"
    if state.is_held:
        return f"the node takes no jobs ({state.reason})"
    if not state.partitions:
        return "the node is in no partition"
    # PLANNED lingers after the waiting job has gone. If one still waits, ours gets no turn and says so.
    return None if state.flags - {"PLANNED"} == {"IDLE"} else "the node is busy"


def listings_of_one(gpu: Report) -> list[list[str]]:
    """What nvidia-smi may list in a job for this GPU. It lists a MIG instance under its GPU."""
    return [[gpu["uuid"], each["uuid"]] for each in gpu.get("slices", [])] or [[gpu["uuid"]]]


def of_gpus(recorded: Sequence[Report], one_gpu: Report, all_gpus: Report, no_kernel_reason: str) -> dict[str, Verdict]:
    uuids = {device["uuid"] for gpu in recorded for device in (gpu, *gpu.get("slices", []))}
    own = [gpu for gpu in recorded if gpu["minor"] in one_gpu["open_minors"]]
    held_back = f"the kernel compiled, but {no_kernel_reason}"
    listings = {
        "GPUs": PASSED
        if set(all_gpus["listed_uuids"]) == uuids
        else failed(f"a job for all GPUs saw {len(uuids & set(all_gpus['listed_uuids']))} of {len(uuids)} recorded"),
        "nvidia-smi": PASSED
        if len(own) == 1 and one_gpu["listed_uuids"] in listings_of_one(own[0])
        else failed(f"a job for one GPU listed {', '.join(one_gpu['listed_uuids']) or 'none'}"),
    }
    if not all_gpus.get("has_nvidia_smi", True):
        listings = dict.fromkeys(listings, not_run("the node has no nvidia-smi"))
    return {
        **listings,
        "CUDA": of_program(all_gpus["cuda"], held_back),
        "PyTorch": of_program(all_gpus["pytorch"], no_kernel_reason),
        **({"NCCL": of_program(all_gpus["nccl"], held_back)} if "nccl" in all_gpus else {}),
    }


def of_program(outcome: Report, held_back_reason: str) -> Verdict:
    if outcome["stage"] == "absent":
        return not_run(outcome["detail"])
    if outcome["stage"] == "held back":
        return not_run(held_back_reason)
    return (
        PASSED
        if outcome["stage"] == "correct"
        else failed(outcome["detail"] + PTX_ADVICE * ("PTX" in outcome["detail"]))
    )


def of_confinement(no_gpu: Report, one_gpu: Report | None, confined: Mapping[str, bool]) -> Verdict:
    """Whether jobs were confined.

    `confined` says which of cores, memory and devices cgroup.conf asks Slurm to confine.
    """
    memory_limit = no_gpu["memory_limit_mb"]
    holds = {
        "cores": no_gpu["usable_cpus"] <= no_gpu["allocated_cpus"],
        "memory": memory_limit is not None and memory_limit <= MEMORY_ALLOWANCE * no_gpu["allocated_memory_mb"],
        "devices": not no_gpu["open_minors"] and (one_gpu is None or len(one_gpu["open_minors"]) == 1),
    }
    if leaks := [kind for kind in holds if confined[kind] and not holds[kind]]:
        return failed(f"a job could use {' and '.join(leaks)} that it did not get")
    if switched_off := [kind for kind in holds if not confined[kind]]:
        return not_run(f"cgroup.conf does not confine {' or '.join(switched_off)}")
    return PASSED


def mpi_transport(output: str) -> str:
    """The transport's name, from what MPICH, libfabric and UCX say of themselves."""
    device = re.search(r"^MPICH Device:\s*(\S+)", output, re.MULTILINE)
    providers = re.findall(r"^libfabric provider: (\S+)", output, re.MULTILINE)
    # UCX lists each connection's lanes as, for one, tag(rc_mlx5/mlx5_0:1 sysv/memory).
    lanes = {lane.partition("/")[0] for found in re.findall(r"\btag\(([^)]*)\)", output) for lane in found.split()}
    details = sorted({*providers, *lanes} - {"self"})
    if device and device[1].startswith("ch3"):
        details = ["tcp between nodes"]
    is_cuda_aware = re.search(r"^MPICH configure:.*--with-cuda=", output, re.MULTILINE)
    text = (device[1] if device else "an MPI other than MPICH") + (f" ({', '.join(details)})" if details else "")
    return text + (", built CUDA-aware" if is_cuda_aware else "")


def of_mpi(output: str, size: int) -> Verdict:
    ranks = sorted((int(rank), int(world)) for rank, world in re.findall(r"^rank (\d+) of (\d+)", output, re.MULTILINE))
    if ranks == [(rank, size) for rank in range(size)]:
        sums, right = re.findall(r"^rank .* has the sum (-?\d+)$", output, re.MULTILINE), size * (size + 1) // 2
        if sums != [str(right)] * size:
            return failed(f"an all-reduce gave {', '.join(sorted(set(sums))) or 'no sum'}, not {right}")
        return Verdict("passed", f"a world of {size} with the sum {right} over {mpi_transport(output)}")
    worlds = ", ".join(str(world) for world in sorted({world for _rank, world in ranks})) or "none"
    return failed(f"{len(ranks)} ranks reported worlds of {worlds}, not one of {size}; check MpiDefault")


def table(rows: Mapping[str, Mapping[str, Verdict]]) -> str:
    checks = list(next(iter(rows.values())))
    cells = [["node", *checks], *([name, *(row[check].result for check in checks)] for name, row in rows.items())]
    lines = listing.table(cells)
    notes = defaultdict(list)
    for check in checks:
        for name, row in rows.items():
            if row[check].detail:
                notes[check, row[check]].append(name)
    footer = [f"{check} {v.result} on {hostlist.fold(names)}: {v.detail}" for (check, v), names in notes.items()]
    return "\n".join([*lines, "", *footer])
