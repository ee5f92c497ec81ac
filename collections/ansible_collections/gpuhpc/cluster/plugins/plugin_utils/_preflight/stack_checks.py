"""Preflight checks of the GPU stack: the driver, CUDA and MPICH that a host would get, and whether it can take them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...module_utils._base.errors import ClusterError
from .._builds import mpich_plan, source_checks
from .._gpu_stack import cuda_choice, driver_plan, fleet, gpu_models
from .._gpu_stack.driver_plan import Plan
from .._inventory.site import Host, Site

BASE_MB = 2048
DRIVER_MB = 3072
KERNEL_MB = 200
TOOLKIT_MB = {"minimal": 1024, "full": 8192}
RELEASE = re.compile(r"\d{1,3}\.\d{1,3}\.\d{1,3}")
# These wait at a barrier without serving UCX, while another rank may still need an answer to disconnect.
HANGS_WITH_UCX = re.compile(r"4\.[01](?!\d)")


@dataclass
class Findings:
    blockers: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)


def plan_driver(host: Host, site: Site, findings: Findings) -> Plan:
    try:
        source_checks.require(host.settings, "nvidia_driver_branch", r"auto|\d{3}", "auto or a branch such as 580")
        plan = driver_plan.decide(host.facts, host.settings, site.is_image)
        if plan.choice.get("source") == "runfile" and (
            plan.action == "replace" or not driver_plan.has_driver(host.facts)
        ):
            source_checks.check_runfile(host.settings)
    except ClusterError as error:
        findings.blockers.append(str(error))
        return Plan("none")
    findings.warnings += plan.warnings
    findings.choices += filter(None, [plan.explanation])
    if unknown := sorted({each for each in host.facts["pci_gpus"] if gpu_models.kind(each) is gpu_models.UNKNOWN}):
        findings.warnings.append(
            f"the GPU 10de:{unknown[0]} is newer than the collection's table, so it gets the newest rules. If NVIDIA "
            "asks for more, set nvidia_driver_branch and cuda_version."
        )
    return plan


def builds_modules(host: Host, plan: Plan) -> bool:
    return plan.action == "replace" or (plan.action == "install" and not host.facts["driver"]["version"])


def kernel_blockers(host: Host) -> Iterator[str]:
    kernel = host.facts["kernel"]
    if kernel["rejects_our_modules"]:
        yield (
            "Secure Boot is on, so the kernel would reject the driver's modules. Turn it off, or enrol DKMS's key at "
            "the console with `mokutil --import`, or install a signed driver yourself, and it is kept."
        )
    if kernel["lookup_error"]:
        yield f"the package manager cannot look for the kernel's headers: {kernel['lookup_error']}"
    elif kernel["headers"] == "gone" and not host.settings["common_allow_reboot"]:
        yield (
            f"its repositories have no headers for the running kernel, {kernel['release']}. Pass "
            "-e common_allow_reboot=true to install the current kernel and reboot into it, or do that yourself."
        )


def cuda_releases(host: Host, site: Site, automatic: str | None) -> list[str]:
    """The host's CUDA releases. Raises ClusterError for those that are ill-formed or cannot stand side by side."""
    settings = host.settings
    if not settings["cuda_enabled"]:
        return []
    source_checks.require(settings, "cuda_version", f"auto|{RELEASE.pattern}", "auto or a release such as 12.9.1")
    default = automatic if settings["cuda_version"] == "auto" else settings["cuda_version"]
    if default is None:
        raise ClusterError("no one CUDA release suits all the cluster's GPUs and drivers. Set cuda_version by group.")
    releases = list(dict.fromkeys([default, *(each.strip() for each in settings["cuda_extra_versions"])]))
    if bad := [each for each in releases if not RELEASE.fullmatch(each)]:
        raise ClusterError(f"cuda_extra_versions has {bad[0]!r:.80}. Give releases with three numbers, such as 12.9.1.")
    if len({cuda_choice.series(each) for each in releases}) < len(releases):
        raise ClusterError(f"CUDA {', '.join(releases)}: two would share a folder. Keep one release of each X.Y.")
    is_login = settings["common_is_login"]
    is_login = host.name in site.login_hosts if is_login is None else is_login
    return releases if host.facts["pci_gpus"] or is_login or site.is_image else []


def folder_name(release: str) -> str:
    return f"cuda-{cuda_choice.series_name(release)}"


def check_cuda(host: Host, releases: list[str], branch: int | None, findings: Findings) -> None:
    gpus, method = gpu_models.kinds(host.facts["pci_gpus"]), host.settings["cuda_method"]
    system = host.facts["os"]["release"]
    for release in releases:
        if obstacle := cuda_choice.obstacle(release, gpus, branch):
            findings.blockers.append(f"{obstacle}. Change cuda_version or cuda_extra_versions.")
        is_old = cuda_choice.series(release)[0] < 13
        if is_old and method == "packages" and system in ("debian13", "el10", "ubuntu26.04"):
            findings.blockers.append(f"NVIDIA has no packages of CUDA {release} for it. Set cuda_method to archives.")
        if not cuda_choice.compiles_on(release, system):
            first = "{}.{}".format(*cuda_choice.FIRST_BY_SYSTEM[system]).removesuffix(".0")
            findings.warnings.append(
                f"before CUDA {first}, nvcc cannot compile with the compiler and C library of {system}. Use CUDA "
                f"{first} or newer, with a driver and GPUs that suit it, or use an older system."
            )
        elif gpus and not obstacle and not cuda_choice.driver_compiles(release, branch):
            findings.warnings.append(
                f"driver {branch} cannot compile the PTX of CUDA {release}, so programs need `nvcc -arch=native` or "
                "fail with error 222. Install a newer driver, or set an older cuda_version."
            )
        if method == "packages" and host.facts["cuda_toolkits"].get(folder_name(release)) == "archives":
            findings.blockers.append(
                f"/usr/local/{folder_name(release)} came from archives. Delete it, or set cuda_method to archives."
            )
    if releases:
        automatic = (
            ", which suits all the cluster's GPUs and drivers" if host.settings["cuda_version"] == "auto" else ""
        )
        findings.choices.append(f"CUDA {releases[0]}{automatic}" + "".join(f", and {each}" for each in releases[1:]))


def disk_blockers(host: Host, plan: Plan, releases: list[str]) -> Iterator[str]:
    missing = [release for release in releases if folder_name(release) not in host.facts["cuda_toolkits"]]
    is_building = builds_modules(host, plan)
    needs = {
        "/var/lib": BASE_MB,
        "/usr": DRIVER_MB * is_building,
        "/usr/local": TOOLKIT_MB[host.settings["cuda_components"]] * len(missing),
        "/boot": KERNEL_MB * (is_building and host.facts["kernel"]["headers"] == "gone"),
    }
    by_mount: Counter[str] = Counter()
    for folder, megabytes in needs.items():
        by_mount[host.facts["disks"][folder]["mount"]] += megabytes
    free = {disk["mount"]: disk["free_mb"] for disk in host.facts["disks"].values()}
    for mount, megabytes in by_mount.items():
        if free[mount] < megabytes:
            yield f"{mount} has under {megabytes} MB free, which the installs need. Free some space."


def epel_blockers(host: Host, plan: Plan) -> Iterator[str]:
    installs_lmod = host.settings["lmod_enabled"] and not host.facts["has_modules"]
    is_needed = installs_lmod or builds_modules(host, plan)
    if is_needed and host.facts["os"]["id"] == "rhel" and "epel-release" not in host.facts["packages"]:
        yield "DKMS and Lmod come from EPEL, which RHEL's own repositories do not offer. Install epel-release first."


def mpich_blockers(settings: Mapping[str, Any], summary: Mapping[str, Any]) -> Iterator[str]:
    if settings["mpich_enabled"] and settings["mpich_cuda"]:
        if settings["mpich_device"].startswith("ch3"):
            yield "the device ch3 cannot be CUDA-aware. Set mpich_device to auto, or mpich_cuda to false."
        if settings["mpich_cuda_architectures"] == "auto" and not summary["capabilities"]:
            yield "mpich_cuda finds no known GPU to build for. List them in mpich_cuda_architectures, such as 80,90."


def mpich_warnings(settings: Mapping[str, Any], summary: Mapping[str, Any]) -> Iterator[str]:
    version = settings["mpich_version"]
    has_ucx = "ucx" in mpich_plan.choose_device(settings["mpich_device"], summary)
    if settings["mpich_enabled"] and has_ucx and HANGS_WITH_UCX.match(version):
        yield f"with UCX, MPICH {version} can hang in MPI_Finalize. Set mpich_version to 4.2.0 or later."


def check(site: Site) -> dict[str, Findings]:
    findings = {name: Findings() for name in site.hosts if name in site.hosts_in_run}
    plans = {name: plan_driver(site.hosts[name], site, found) for name, found in findings.items()}
    facts = {name: host.facts for name, host in site.hosts.items()}
    few_releases = any(fleet.has_few_releases(host.settings) for host in site.hosts.values())
    summary = fleet.summary(facts, {name: plan.branch for name, plan in plans.items()}, few_releases)
    for name, found in findings.items():
        host, plan, releases = site.hosts[name], plans[name], []
        if builds_modules(host, plan):
            found.blockers += kernel_blockers(host)
        try:
            releases = cuda_releases(host, site, summary["cuda_release"])
            source_checks.check_bundled_cuda(host.settings, releases)
        except ClusterError as error:
            found.blockers.append(str(error))
        check_cuda(host, releases, plan.branch, found)
        found.blockers += [*disk_blockers(host, plan, releases), *epel_blockers(host, plan)]
        found.blockers += mpich_blockers(host.settings, summary)
        found.warnings += mpich_warnings(host.settings, summary)
    return findings
