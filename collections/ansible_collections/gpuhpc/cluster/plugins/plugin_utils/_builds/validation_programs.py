"""The programs that a validation runs in its jobs. validate.yml and the controller's repairs both need them."""

from __future__ import annotations

from .._inventory.settings import ROLES

FILES = {
    "in_job": "in_job.py",
    "cuda": "kernel.cu",
    "mpi": "mpi_world.c",
    "across_nodes": "across_nodes.py",
    "nccl": "nccl_allreduce.cu",
}


def sources(with_nccl: bool) -> dict[str, str]:
    texts = {name: (ROLES / "validate/files" / file).read_text() for name, file in FILES.items()}
    return texts if with_nccl else {**texts, "nccl": ""}
