"""Runs inside a validation job, and prints as JSON what the job can see and do."""

from __future__ import annotations

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PYTORCH_CHECK = "import torch; ones = torch.ones(256, 256, device='cuda'); assert (ones @ ones).eq(256).all()"


def run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)


def is_permitted(device: Path) -> bool:
    """The cgroup is asked before the driver, so only its refusal counts."""
    try:
        os.close(os.open(device, os.O_RDONLY))
    except OSError as error:
        return not isinstance(error, PermissionError)
    return True


def memory_limit_mb() -> int | None:
    limits = []
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        controllers, group = line.split(":", 2)[1:]
        if controllers in ("", "memory"):
            leaf = Path("/sys/fs/cgroup", controllers, group.lstrip("/"))
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            limits += [
                (folder / name).read_text().strip() for folder in (leaf, *leaf.parents) if (folder / name).exists()
            ]
    return min((int(limit) >> 20 for limit in limits if limit.isdigit()), default=None)


def outcome(*command: str) -> dict[str, str]:
    done = run(*command)
    detail = " ".join(done.stdout.split())[-400:] or f"exit status {done.returncode}"
    return {"stage": "failed", "detail": detail} if done.returncode else {"stage": "correct"}


def run_from_memory(program: Path) -> dict[str, str]:
    """A hardened /tmp runs no programs."""
    memory = os.memfd_create(program.name)
    os.write(memory, program.read_bytes())
    return outcome(f"/proc/{os.getpid()}/fd/{memory}")


def cuda(source: str, run_kernels: bool, *options: str) -> dict[str, str]:
    if not shutil.which("nvcc"):
        return {"stage": "absent", "detail": "a login shell finds no nvcc"}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernel.cu").write_text(source)
        compiled = outcome("nvcc", "-o", f"{folder}/kernel", f"{folder}/kernel.cu", *options)
        if compiled["stage"] == "failed":
            return compiled
        return run_from_memory(Path(folder, "kernel")) if run_kernels else {"stage": "held back"}


def pytorch(run_kernels: bool) -> dict[str, str]:
    if not importlib.util.find_spec("torch"):
        return {"stage": "absent", "detail": "python3 has no torch"}
    return outcome(sys.executable, "-c", PYTORCH_CHECK) if run_kernels else {"stage": "held back"}


def report(
    cuda_source: str = "", nccl_source: str = "", run_kernels: bool = False, is_native: bool = False
) -> dict[str, Any]:
    # Without this, as users compile, the driver must compile the toolkit's PTX.
    target = ["-arch=native"] if is_native and run_kernels else []
    listing = run("nvidia-smi", "-L").stdout if shutil.which("nvidia-smi") else ""
    return {
        "open_minors": [int(path.name[6:]) for path in Path("/dev").glob("nvidia[0-9]*") if is_permitted(path)],
        "listed_uuids": re.findall(r"UUID: ((?:GPU|MIG)-[0-9a-f-]+)", listing),
        "has_nvidia_smi": bool(shutil.which("nvidia-smi")),
        "usable_cpus": len(os.sched_getaffinity(0)),
        "allocated_cpus": int(os.environ["SLURM_CPUS_ON_NODE"]),
        "memory_limit_mb": memory_limit_mb(),
        "allocated_memory_mb": int(os.environ.get("SLURM_MEM_PER_NODE", "0")),
        **({"cuda": cuda(cuda_source, run_kernels, *target), "pytorch": pytorch(run_kernels)} if cuda_source else {}),
        **({"nccl": cuda(nccl_source, run_kernels, *target, "-lnccl")} if nccl_source else {}),
    }


if __name__ == "__main__":
    print(json.dumps(report(**json.loads(sys.argv[1]))))
