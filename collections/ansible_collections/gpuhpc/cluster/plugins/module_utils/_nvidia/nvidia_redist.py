"""Installs a CUDA toolkit or Fabric Manager from NVIDIA's redistributable archives, and never a driver."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .._base.digests import verify
from .._base.errors import ClusterError
from .._base.formats import Format
from .._base.runner import run

FORMAT = Format("receipt", ("version", "components"), "Delete its folder, and run site.yml to install that again.")
RECEIPT_NAME = ".gpuhpc-receipt.json"
PLATFORMS = {"x86_64": "linux-x86_64", "aarch64": "linux-sbsa"}
# NVIDIA splits and renames components between releases. Each set names those that a release must have,
# then those that are taken where it has them.
COMPILER_PARTS = ["cuda_cccl", "cccl", "cuda_crt", "cuda_culibos", "libnvvm", "libnvptxcompiler"]
LIBRARIES = ["libcublas", "libcufft", "libcurand", "libcusolver", "libcusparse", "libnpp", "libnvjpeg"]
TOOLS = [
    *("cuda_cuobjdump", "cuda_cupti", "cuda_cuxxfilt", "cuda_gdb", "cuda_nvdisasm", "cuda_nvml_dev", "cuda_nvprune"),
    *("cuda_nvrtc", "cuda_nvtx", "cuda_profiler_api", "cuda_sanitizer_api", "libcufile", "libnvfatbin"),
    "libnvjitlink",
]
COMPONENT_SETS = {
    "minimal": (["cuda_nvcc", "cuda_cudart"], COMPILER_PARTS),
    "full": (["cuda_nvcc", "cuda_cudart", *LIBRARIES], [*COMPILER_PARTS, *TOOLS]),
    "nvml": (["cuda_nvml_dev"], []),
    "build": (["cuda_nvcc", "cuda_cudart", "cuda_nvml_dev"], COMPILER_PARTS),
    "fabricmanager": (["fabricmanager"], []),
}


def select_archives(manifest: dict[str, Any], components: str, architecture: str) -> list[dict[str, str]]:
    required, optional = COMPONENT_SETS[components]
    platform = PLATFORMS[architecture]
    archives = {name: manifest.get(name, {}).get(platform) for name in (*required, *optional)}
    if missing := [name for name in required if not archives[name]]:
        raise ClusterError(
            f"NVIDIA's manifest has no {', '.join(missing)} for {platform}. "
            "Choose another version, or set cuda_components to minimal."
        )
    found = [archive for archive in archives.values() if archive]
    if strays := [
        each["relative_path"] for each in found if not re.fullmatch(r"\w[\w.+-]*(/\w[\w.+-]*)*", each["relative_path"])
    ]:
        raise ClusterError(
            f"NVIDIA's manifest names {strays[0]!r:.200}, which is outside its folder. Check the mirror."
        )
    return found


def manifest_name(version: str) -> str:
    return f"redistrib_{version}.json"


def read_manifest(path: Path, source: str, checksum: str | None) -> dict[str, Any]:
    if checksum:
        verify(path, checksum, source)
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise ClusterError(f"{source} is no manifest in JSON. Check the mirror's address and any proxy.") from None


class Toolkit:
    def __init__(self, prefix: Path, version: str, components: str) -> None:
        self.prefix = prefix
        self.receipt_path = prefix / RECEIPT_NAME
        self.request = {"version": version, "components": components}

    def is_foreign(self) -> bool:
        return (self.prefix / "bin" / "nvcc").exists() and not self.receipt_path.exists()

    def read_receipt(self) -> dict[str, Any]:
        """The receipt. Empty where it is missing or damaged, so that the toolkit is installed again."""
        try:
            receipt = json.loads(self.receipt_path.read_bytes())
            return {"request": FORMAT.current(receipt["request"], self.receipt_path), "sizes": dict(receipt["sizes"])}
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return {}

    def is_complete(self) -> bool:
        receipt = self.read_receipt()
        return receipt.get("request") == self.request and self.sizes(receipt["sizes"]) == receipt["sizes"]

    def sizes(self, names: list[str]) -> dict[str, int]:
        paths = {name: self.prefix / name for name in names}
        return {name: path.stat().st_size for name, path in paths.items() if path.is_file()}

    def closed_folders(self) -> list[Path]:
        """The toolkit's folders that a strict umask has closed to users."""
        names = self.read_receipt().get("sizes", {})
        direct = map(Path, set(map(posixpath.dirname, names)))
        folders = {self.prefix / each for folder in direct for each in (folder, *folder.parents)}
        return [folder for folder in sorted(folders) if folder.is_dir() and folder.stat().st_mode & 0o055 != 0o055]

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
        self.write_receipt({"request": {"format": FORMAT.version, **self.request}, "sizes": self.sizes(names)})
