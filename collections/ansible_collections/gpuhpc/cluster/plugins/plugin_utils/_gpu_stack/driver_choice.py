"""Chooses a driver's source, branch and kernel modules from the GPUs and the operating system."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...module_utils._base.errors import ClusterError
from ...module_utils._base.fact_types import System
from .gpu_models import OPEN, PROPRIETARY, Kind

LONG_TERM_BRANCHES = (580, 620)
MAINTAINED_BRANCHES = (*LONG_TERM_BRANCHES, 595)
FIRST_BRANCH_WITHOUT_PROPRIETARY = 615
FIRST_BRANCH_IN_NVIDIAS_REPOSITORY = {"debian13": 590, "ubuntu26.04": 595}
OLDEST_RUNFILE_BRANCH = 535
DISTRIBUTIONS_BRANCH = {"debian12": 535, "debian13": 550, "ubuntu22.04": 580, "ubuntu24.04": 580, "ubuntu26.04": 580}
RUNFILE_NAME = re.compile(r"NVIDIA-Linux-(?P<architecture>x86_64|aarch64)-(?P<version>\d{3}(\.\d+){1,2})[\w-]*\.run")
SOURCE_NAMES = {"nvidia": "NVIDIA's repository", "distribution": "the distribution", "runfile": "a runfile"}
Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Choice:
    source: str
    branch: int
    modules: str
    # Only a runfile fixes these when it is installed.
    runfile_version: str = ""
    runfile_graphics: bool = False

    def __str__(self) -> str:
        return (
            f"driver {self.runfile_version or self.branch} with {self.modules} modules from {SOURCE_NAMES[self.source]}"
        )


def parse_runfile(address: str) -> re.Match[str]:
    if not (match := RUNFILE_NAME.fullmatch(address.partition("?")[0].rpartition("/")[2])):
        raise ClusterError(
            f"nvidia_driver_runfile is {address!r:.200}. Give the address or path of a file with NVIDIA's own name, "
            "such as NVIDIA-Linux-x86_64-580.178.04.run, which tells its version."
        )
    return match


def runfile_version(address: str, architecture: str) -> str:
    name = parse_runfile(address)
    if name["architecture"] != architecture:
        raise ClusterError(f"nvidia_driver_runfile is for {name['architecture']}. Give one for {architecture}.")
    return name["version"]


def usable_modules(gpus: list[Kind]) -> list[str]:
    usable = [modules for modules in (OPEN, PROPRIETARY) if all(modules in gpu.modules for gpu in gpus)]
    if not usable:
        needs = ", and ".join(f"{gpu.name} the {gpu.modules[0]} ones" for gpu in gpus if len(gpu.modules) == 1)
        raise ClusterError(
            f"no one driver runs all its GPUs, because they need different kernel modules: {needs}. Move the GPUs of "
            "one kind to another host."
        )
    return usable


def hardware_obstacle(choice: Choice, gpus: list[Kind]) -> str | None:
    for gpu in gpus:
        if choice.modules not in gpu.modules:
            return f"{gpu.name} needs the {gpu.modules[0]} kernel modules"
        if choice.branch > gpu.last_branch:
            return f"the last branch for {gpu.name} is {gpu.last_branch}"
        if choice.branch < gpu.first_branch:
            return f"the first branch for {gpu.name} is {gpu.first_branch}"
    return None


def supply_obstacle(choice: Choice, release: str, needs_nvlsm: bool) -> str | None:
    if choice.modules == PROPRIETARY and choice.branch >= FIRST_BRANCH_WITHOUT_PROPRIETARY:
        return f"there are no proprietary modules from branch {FIRST_BRANCH_WITHOUT_PROPRIETARY} on"
    if needs_nvlsm and choice.source != "nvidia":
        return "its NVLink switches need nvlsm, which comes from NVIDIA's repository"
    if choice.source == "distribution" and choice.branch != DISTRIBUTIONS_BRANCH.get(release):
        offered = DISTRIBUTIONS_BRANCH.get(release)
        return f"the distribution has branch {offered}" if offered else "EL has no driver that DKMS builds"
    first = FIRST_BRANCH_IN_NVIDIAS_REPOSITORY.get(release, LONG_TERM_BRANCHES[0])
    first = {"nvidia": first, "runfile": OLDEST_RUNFILE_BRANCH}.get(choice.source, 0)
    return f"that source starts at branch {first} for {release}" if choice.branch < first else None


def candidates(system: System, gpus: list[Kind], settings: Settings) -> list[Choice]:
    """The drivers that the settings leave open, the best first."""
    release = system["release"]
    source, branch, modules = (str(settings[f"nvidia_driver_{name}"]) for name in ("source", "branch", "modules"))
    kinds = usable_modules(gpus)
    kinds = kinds if modules == "auto" else [modules]
    if source == "runfile" or (source == "auto" and settings["nvidia_driver_runfile"]):
        version = runfile_version(settings["nvidia_driver_runfile"], system["architecture"])
        own_branch = version.partition(".")[0]
        if branch not in ("auto", own_branch):
            raise ClusterError(f"nvidia_driver_branch is {branch}, and the runfile is {version}. Remove the branch.")
        return [Choice("runfile", int(own_branch), kind, version, settings["nvidia_driver_graphics"]) for kind in kinds]

    branches: tuple[int, ...] = LONG_TERM_BRANCHES if branch == "auto" else (int(branch),)
    if source == "distribution" and branch == "auto":
        branches = (DISTRIBUTIONS_BRANCH.get(release, LONG_TERM_BRANCHES[0]),)
    if source == "distribution" and release.startswith("debian"):
        # Debian's open modules lag the security updates of its libraries, and then cannot be installed with them.
        kinds = sorted(kinds, key=lambda kind: kind == OPEN)
    automatic = ["distribution", "nvidia"] if release.startswith("ubuntu") else ["nvidia"]
    if release == "ubuntu26.04" and branch == source == "auto":
        # Its nvcc must be newer than what branch 580 compiles PTX for.
        branches = branches[::-1]
    sources = automatic if source == "auto" else [source]
    return [Choice(each, number, kind) for number in branches for each in sources for kind in kinds]


def choose(system: System, gpus: list[Kind], settings: Settings, needs_nvlsm: bool = False) -> Choice:
    obstacles = []
    for choice in candidates(system, gpus, settings):
        obstacle = hardware_obstacle(choice, gpus) or supply_obstacle(choice, system["release"], needs_nvlsm)
        if obstacle is None:
            return choice
        obstacles.append(obstacle)
    raise ClusterError(
        f"no driver fits: {'; '.join(dict.fromkeys(obstacles))}. Change nvidia_driver_source, nvidia_driver_branch or "
        "nvidia_driver_modules, give nvidia_driver_runfile, or install a driver yourself, and it is kept."
    )
