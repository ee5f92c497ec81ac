"""The names of a driver's packages, by source and operating system."""

from __future__ import annotations

from typing import NamedTuple

from .driver_choice import Choice
from .gpu_models import OPEN

FIRST_BRANCH_WITHOUT_SUFFIX_ON_UBUNTU = 590


class Packages(NamedTuple):
    # The first holds the kernel modules' source.
    headless: list[str]
    graphics: list[str]
    # None where the source has no Fabric Manager.
    fabric_manager: str | None


def names(choice: Choice, release: str) -> Packages:
    open_ = "-open" if choice.modules == OPEN else ""
    if choice.source == "runfile":
        return Packages([], [], None)
    if release.startswith("el"):
        kernel = f"kmod-nvidia{open_ or '-latest'}-dkms"
        return Packages([kernel, "nvidia-driver-cuda"], ["nvidia-driver-libs"], "nvidia-fabricmanager")
    if release.startswith("debian"):
        graphics = ["nvidia-driver-libs", "nvidia-vulkan-icd"]
        if choice.source == "nvidia":
            return Packages([f"nvidia-kernel{open_}-dkms", "nvidia-driver-cuda"], graphics, "nvidia-fabricmanager")
        return Packages([f"nvidia{open_}-kernel-dkms", "nvidia-smi", "libcuda1"], graphics, None)
    if choice.source == "distribution":
        server = f"{choice.branch}-server"
        headless = [f"nvidia-dkms-{server}{open_}", f"nvidia-headless-{server}{open_}", f"nvidia-utils-{server}"]
        return Packages(headless, [f"libnvidia-gl-{server}"], f"nvidia-fabricmanager-{choice.branch}")
    suffix = f"-{choice.branch}" if choice.branch < FIRST_BRANCH_WITHOUT_SUFFIX_ON_UBUNTU else ""
    headless = [f"nvidia-dkms{suffix}{open_}", f"libnvidia-compute{suffix}"]
    return Packages(headless, [f"libnvidia-gl{suffix}"], "nvidia-fabricmanager")


def helpers(choice: Choice, release: str, needs_nvlsm: bool) -> list[str]:
    """Packages whose versions are their own."""
    found = ["nvlsm", "infiniband-diags"] if needs_nvlsm else []
    if choice.source == "runfile":
        graphics = "libglvnd-devel" if release.startswith("el") else "libglvnd-dev"
        found += ["dkms", "gcc", "make", "kmod", "tar", *(["pkgconf", graphics] if choice.runfile_graphics else [])]
    elif choice.source == "distribution" and release.startswith("debian"):
        found.append("nvidia-modprobe")
    return found


def runfile_options(choice: Choice, kernel: str, architecture: str) -> list[str]:
    options = ["--silent", "--dkms", "--no-nouveau-check", f"--kernel-name={kernel}"]
    if choice.branch >= 550:
        options.append("--skip-module-load")
    if choice.branch >= 555:
        options.append(f"--kernel-module-type={choice.modules}")
    elif choice.modules == OPEN:
        options.append("-m=kernel-open")
    if not choice.runfile_graphics:
        options += ["--no-opengl-files", "--no-drm"]
    if architecture == "x86_64":
        options.append("--no-install-compat32-libs")
    return options
