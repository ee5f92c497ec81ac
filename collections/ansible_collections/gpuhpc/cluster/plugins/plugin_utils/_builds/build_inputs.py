"""Names builds after their inputs, so that equal inputs are built once."""

from __future__ import annotations

import functools
import hashlib
import json
import re
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import ClusterError

MAIN_PACKAGE = {
    "Debian": r"slurm-smd_(?P<version>\d[^_]*)_\w+\.deb",
    "RedHat": r"slurm-(?P<version>\d[^-]*-[^-]+)\.(x86_64|aarch64)\.rpm",
}


@functools.cache
def digest_of_version(path: Path, _changed: int, _size: int) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def file_digest(path: str | Path) -> str:
    """A file's SHA-256, cached because preflight asks once for each host."""
    file = Path(path).expanduser()
    return digest_of_version(file, file.stat().st_ctime_ns, file.stat().st_size)


def bare_checksum(checksum: str) -> str:
    return checksum.strip().lower().removeprefix("sha256:")


def is_checksum(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{64}", text))


def build_key(settings: list[Any], files: list[str]) -> str:
    inputs = [[str(setting) for setting in settings], [file_digest(path) for path in files]]
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:10]


def prebuilt_packages(folder: str, family: str) -> dict[str, Any]:
    """The package files in a site's folder, and their version as the package manager spells it."""
    files = sorted(Path(folder).expanduser().glob("*.deb" if family == "Debian" else "*.rpm"))
    versions = [match["version"] for path in files if (match := re.fullmatch(MAIN_PACKAGE[family], path.name))]
    if len(versions) != 1:
        example = "slurm-smd_VERSION_ARCH.deb" if family == "Debian" else "slurm-VERSION-RELEASE.ARCH.rpm"
        raise ClusterError(
            f"slurm_build_prebuilt_dir ({folder}) holds {len(versions)} files named like {example}. "
            "Put the packages of exactly one build there."
        )
    return {"version": versions[0], "files": [str(path) for path in files]}
