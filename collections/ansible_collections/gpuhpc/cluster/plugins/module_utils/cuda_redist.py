"""Installs a CUDA toolkit from NVIDIA's redistributable archives, which hold no driver."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .errors import ClusterError
from .runner import run

RECEIPT_FORMAT = 1
PLATFORMS = {"x86_64": "linux-x86_64", "aarch64": "linux-sbsa"}
# NVIDIA splits and renames components between releases. Each set names those that a release must have,
# then those that are taken where it has them.
COMPILER_PARTS = ["cuda_cccl", "cccl", "cuda_crt", "cuda_culibos", "libnvvm", "libnvptxcompiler"]
LIBRARIES = ["libcublas", "libcufft", "libcurand", "libcusolver", "libcusparse", "libnpp", "libnvjitlink", "libnvjpeg"]
TOOLS = [
    *("cuda_cuobjdump", "cuda_cupti", "cuda_cuxxfilt", "cuda_gdb", "cuda_nvdisasm", "cuda_nvml_dev", "cuda_nvprune"),
    *("cuda_nvrtc", "cuda_nvtx", "cuda_profiler_api", "cuda_sanitizer_api", "libcufile", "libnvfatbin"),
]
COMPONENT_SETS = {
    "minimal": (["cuda_nvcc", "cuda_cudart"], COMPILER_PARTS),
    "full": (["cuda_nvcc", "cuda_cudart", *LIBRARIES], [*COMPILER_PARTS, *TOOLS]),
    "nvml": (["cuda_nvml_dev"], []),
}


def select_archives(manifest: dict[str, Any], components: str, architecture: str) -> list[dict[str, str]]:
    required, optional = COMPONENT_SETS[components]
    platform = PLATFORMS[architecture]
    archives = {name: manifest.get(name, {}).get(platform) for name in (*required, *optional)}
    if missing := [name for name in required if not archives[name]]:
        raise ClusterError(
            f"The CUDA manifest has no {', '.join(missing)} for {platform}. "
            "Choose another cuda_version, or set cuda_components to minimal."
        )
    return [archive for archive in archives.values() if archive]


def verify(path: Path, expected: str, source: str) -> None:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for block in iter(lambda: file.read(1 << 20), b""):
            digest.update(block)
    if digest.hexdigest() != expected.lower().removeprefix("sha256:"):
        raise ClusterError(
            f"{source} has SHA-256 {digest.hexdigest()}, not {expected}. Repair the mirror, or correct the checksum."
        )


class Toolkit:
    def __init__(self, prefix: Path, version: str, components: str) -> None:
        self.prefix = prefix
        self.receipt_path = prefix / ".gpuhpc-receipt.json"
        self.request = {"format": RECEIPT_FORMAT, "version": version, "components": components}

    def is_foreign(self) -> bool:
        return (self.prefix / "bin" / "nvcc").exists() and not self.receipt_path.exists()

    def is_complete(self) -> bool:
        receipt = json.loads(self.receipt_path.read_text()) if self.receipt_path.exists() else {}
        return receipt.get("request") == self.request and self.sizes(receipt["sizes"]) == receipt["sizes"]

    def sizes(self, names: list[str]) -> dict[str, int]:
        return {name: (self.prefix / name).stat().st_size for name in names if (self.prefix / name).is_file()}

    def write_receipt(self, receipt: dict[str, Any]) -> None:
        staged = self.receipt_path.with_suffix(".new")
        staged.write_text(json.dumps(receipt))
        staged.replace(self.receipt_path)

    def install(self, archives: list[dict[str, str]], download: Callable[[str], Path]) -> None:
        self.prefix.mkdir(parents=True, exist_ok=True)
        # Claims the folder first, so that an install cut short is not taken for someone else's toolkit.
        self.write_receipt({})
        names = []
        for archive in archives:
            path = download(archive["relative_path"])
            verify(path, archive["sha256"], archive["relative_path"])
            unpack = ["tar", "--extract", "--strip-components=1", "--no-same-owner", f"--directory={self.prefix}"]
            names += run(
                [*unpack, "--verbose", "--show-transformed-names", f"--file={path}"], timeout=3600
            ).splitlines()
            path.unlink()
        # The archives fill lib, and nvcc looks in lib64.
        if not (self.prefix / "lib64").exists():
            (self.prefix / "lib64").symlink_to("lib")
        self.write_receipt({"request": self.request, "sizes": self.sizes(names)})
