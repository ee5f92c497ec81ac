"""Reads what a site has installed that the collection works with or around. Changes nothing."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from .._base.errors import ClusterError
from .._base.runner import attempt, is_installed
from .._nvidia.nvidia_redist import RECEIPT_NAME
from .._scratch import scratch
from . import host_monitors

SELINUX_CONFIG = Path("/etc/selinux/config")


def has_selinux() -> bool:
    """Whether SELinux is configured to run, even if it starts only at the next boot."""
    config = SELINUX_CONFIG.read_text() if SELINUX_CONFIG.exists() else ""
    return bool(re.search(r"^\s*SELINUX=(enforcing|permissive)", config, re.MULTILINE))


def has_own_nvidia_repository() -> bool:
    """Whether the site added NVIDIA's repository. Ours has the same name on Debian, but for CUDA alone a pin too."""
    found = [*Path("/etc/apt/sources.list.d").glob("cuda*.list"), *Path("/etc/yum.repos.d").glob("cuda*.repo")]
    return bool(found) and not Path("/etc/apt/preferences.d/gpuhpc-nvidia").exists()


def has_scratch() -> bool:
    try:
        return scratch.working_top() is not None
    except ClusterError:
        # The ephemeral_disk role repairs its settings.
        return False


def linker_cache_is_stale() -> bool:
    """Whether ldconfig has not run since our libraries changed, as after a killed run."""
    cache = Path("/etc/ld.so.cache")
    paths = [*Path("/etc/ld.so.conf.d").glob("gpuhpc*"), *Path("/usr/local").glob(f"cuda-*/{RECEIPT_NAME}")]
    return any(not cache.exists() or path.stat().st_mtime > cache.stat().st_mtime for path in paths)


def read() -> dict[str, Any]:
    profiles = sorted(path.name for path in Path("/etc/profile.d").glob("*.sh"))
    return {
        "profiles": profiles,
        "has_modules": any(re.search(r"lmod|modules", name) and "gpuhpc" not in name for name in profiles),
        "has_site_modules_folder": Path("/opt/modulefiles").exists(),
        "has_nvidia_smi": is_installed("nvidia-smi"),
        "has_imex": is_installed("nvidia-imex"),
        "has_ofed": is_installed("ofed_info"),
        "has_own_nvidia_repository": has_own_nvidia_repository(),
        "recreates_slices": Path("/etc/systemd/system/gpuhpc-mig.service").exists(),
        "prepares_scratch": Path("/etc/systemd/system/gpuhpc-scratch.service").exists(),
        "refreshes_names": Path("/etc/systemd/system/gpuhpc-names.path").exists(),
        "refreshes_firewall": Path("/etc/systemd/system/gpuhpc-firewall.path").exists(),
        "has_scratch": has_scratch(),
        "has_pyxis": Path("/etc/gpuhpc/plugstack.conf").exists(),
        "linker_cache_is_stale": linker_cache_is_stale(),
        "monitors": host_monitors.read(),
        "has_selinux": has_selinux(),
        "has_nfs_home": attempt(["findmnt", "--types=nfs,nfs4,autofs", "--target=/home"]).ok,
        "cuda_toolkits": {
            folder.name: "archives" if (folder / RECEIPT_NAME).exists() else "other"
            for folder in Path("/usr/local").glob("cuda-*.*")
            if (folder / "bin" / "nvcc").exists()
        },
    }
