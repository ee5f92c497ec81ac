"""Which CUDA releases work with a host's GPUs and driver."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Optional

from .gpu_models import Kind

# Tried in this order. The first was made for the long-term branch 580, and the last serves GPUs newer than our table.
AUTOMATIC_RELEASES = ("13.0.2", "12.9.1", "13.5.1")
# For a kept driver that cannot compile the PTX of any of those.
OLDER_RELEASES = ("12.8.1", "12.6.3", "12.4.1", "12.2.2")
# The first driver branch that compiles a release's PTX, which nvcc emits for GPUs that it is not told of.
PTX_BRANCHES = {
    **{(12, 0): 525, (12, 1): 530, (12, 2): 535, (12, 3): 545, (12, 4): 550, (12, 5): 555, (12, 6): 560, (12, 8): 570},
    **{(12, 9): 575, (13, 0): 580, (13, 1): 590, (13, 2): 595, (13, 3): 610, (13, 4): 615, (13, 5): 620},
}
# The first release whose nvcc takes a system's compiler and C library.
FIRST_BY_SYSTEM = {"ubuntu24.04": (12, 4), "el10": (12, 8), "debian13": (13, 0), "ubuntu26.04": (13, 2)}
# Within a major release, a newer toolkit's machine code runs on an older driver.
FIRST_BRANCH_BY_MAJOR = {11: 450, 12: 525, 13: 580}
NEWEST_KNOWN_BRANCH = 620

# Each host's GPUs and driver branch.
Hosts = list[tuple[list[Kind], Optional[int]]]


def series(release: str) -> tuple[int, int]:
    major, minor = release.split(".")[:2]
    return int(major), int(minor)


def series_name(release: str) -> str:
    return "{}.{}".format(*series(release))


def obstacle(release: str, gpus: Iterable[Kind], branch: int | None) -> str | None:
    major = series(release)[0]
    if major < min(FIRST_BRANCH_BY_MAJOR):
        return f"CUDA {release} is older than any that the collection installs"
    for gpu in gpus:
        if major > gpu.last_cuda_major:
            return f"CUDA {release} cannot compile for {gpu.name}, whose last is CUDA {gpu.last_cuda_major}"
        if series(release) < gpu.first_cuda:
            return "CUDA {} cannot compile for {}, whose first is CUDA {}.{}".format(release, gpu.name, *gpu.first_cuda)
    first_branch = FIRST_BRANCH_BY_MAJOR.get(major, NEWEST_KNOWN_BRANCH + 1)
    if branch and branch < first_branch:
        return f"CUDA {release} needs driver {first_branch} or newer, and this host's is {branch}"
    return None


def driver_compiles(release: str, branch: int | None) -> bool:
    return not branch or branch >= PTX_BRANCHES.get(series(release), 0)


def compiles_on(release: str, system: str) -> bool:
    return series(release) >= FIRST_BY_SYSTEM.get(system, (0, 0))


def runs_on_all(releases: Iterable[str], hosts: Hosts) -> list[str]:
    return [release for release in releases if not any(obstacle(release, *host) for host in hosts)]


def for_all(hosts: Hosts) -> str | None:
    """One release for the cluster, so that a program compiled on a login host runs on every node."""
    return next(iter(runs_on_all(AUTOMATIC_RELEASES, hosts)), None)


def for_new_cluster(hosts: Hosts, systems: Collection[str], has_few_releases: bool) -> str | None:
    """Where there is one, a release with which a plain `nvcc program.cu` compiles and runs."""
    releases = runs_on_all((*AUTOMATIC_RELEASES, *OLDER_RELEASES * (not has_few_releases)), hosts)
    compiling = [release for release in releases if all(compiles_on(release, system) for system in systems)]
    plain = [release for release in compiling if all(driver_compiles(release, branch) for _gpus, branch in hosts)]
    return next(iter(plain or [release for release in compiling if release in AUTOMATIC_RELEASES]), for_all(hosts))
