"""Which build of Slurm a host gets, which of its packages, and whether they replace those of running daemons."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...module_utils._base.fact_types import HostFacts
from .._inventory.settings import ROLES
from . import build_inputs

Settings = Mapping[str, Any]
# Raise one when a change to the build script changes that family's packages.
RECIPE_VERSIONS = {"Debian": 1, "RedHat": 2}
NVLINK_FILES = ("hooks.patch", "nvlink_groups.c", "nvlink_groups.h", "nvlink_hooks.c")


@dataclass(frozen=True)
class Build:
    name: str
    release: str
    package_version: str
    rpmbuild_args: str
    tools: list[str]
    needs_epel: bool
    patches: list[str]
    nvlink_files: list[str]
    prebuilt_files: list[str]


@dataclass(frozen=True)
class Install:
    packages: list[str]
    # slurmd or sackd, if one of them is in service.
    daemon: str
    runs_cluster: bool
    replaces: bool


def rpm_features(facts: HostFacts, settings: Settings) -> dict[str, list[str]]:
    """By option of rpmbuild, the packages that it needs. SchedMD's debs always have these; its spec must be asked."""
    # EL 10 came without the HTTP parser and libjwt.
    has_rest = facts["os"]["release"] == "el9"
    # libjwt comes from EPEL, which RHEL's own repositories do not offer.
    has_epel = facts["os"]["id"] != "rhel" or "epel-release" in facts["packages"]
    features = {"--with slurmrestd": ["http-parser-devel"]} if has_rest else {}
    features["--with yaml"] = []
    if has_rest and has_epel and not re.search(r"--without[ =]+jwt", settings["rpmbuild_args"]):
        features["--with jwt"] = ["libjwt-devel"]
    if settings["pmix"]:
        # Given a path, the spec does not tie the packages to the builder's exact release of PMIx.
        features['--define "_with_pmix --with-pmix=/usr"'] = ["pmix-devel"]
    return features


def build(facts: HostFacts, settings: Settings, names: Mapping[str, Any]) -> Build:
    """Plans the build for one host. `names` has the packages of the host's family."""
    system = facts["os"]
    if settings["prebuilt_dir"]:
        found = build_inputs.prebuilt_packages(settings["prebuilt_dir"], system["family"])
        key = build_inputs.build_key([], found["files"])
        name = f"slurm-{found['version'].partition('-')[0]}-{key}-{system['platform']}"
        return Build(name, "", found["version"], "", list(names["index_tools"]), False, [], [], found["files"])
    features = rpm_features(facts, settings) if system["family"] == "RedHat" else {}
    arguments = " ".join([*features, settings["rpmbuild_args"]])
    patches = [str(Path(each).expanduser().resolve()) for each in settings["patches"]]
    nvlink = [str(ROLES / "slurm_build/files/nvlink" / name) for name in NVLINK_FILES if settings["nvlink_guarantee"]]
    inputs = [
        RECIPE_VERSIONS[system["family"]],
        build_inputs.bare_checksum(settings["checksum"]),
        settings["cflags"],
        arguments,
    ]
    key = build_inputs.build_key(inputs, patches + nvlink)
    release = f"1.gpuhpc{key}.{system['release']}"
    return Build(
        name=f"slurm-{settings['version']}-{key}-{system['platform']}",
        release=release,
        package_version=f"{settings['version']}-{release}",
        rpmbuild_args=arguments,
        tools=[*names["index_tools"], *names["build_tools"], *(name for own in features.values() for name in own)],
        needs_epel="--with jwt" in features,
        patches=patches,
        nvlink_files=nvlink,
        prebuilt_files=[],
    )


def daemons(settings: Settings) -> list[str]:
    controllers = ["slurmctld", "slurmdbd"] if settings["has_accounting"] else ["slurmctld"]
    if settings["is_image"]:
        return [*controllers, "slurmd", "sackd"]
    own = controllers if settings["is_controller"] else []
    standby = ["slurmctld"] if settings["is_backup"] else []
    return [*standby, *([*own, "slurmd"] if settings["is_compute"] else own or ["sackd"])]


def install(facts: HostFacts, settings: Settings, names: Mapping[str, Any], package_version: str) -> Install:
    installed = facts["packages"]
    packages = [*names["always"], *(names["prefix"] + daemon for daemon in daemons(settings))]
    if settings["torque_wrappers"]:
        packages += names["torque"]
    # Once installed, it must follow Slurm's version even while it is not in use.
    if (settings["is_compute"] and settings["ssh_needs_job"]) or names["pam"][0] in installed:
        packages += names["pam"]
    if settings["has_rest"] or f"{names['prefix']}slurmrestd" in installed:
        packages.append(f"{names['prefix']}slurmrestd")
    daemon = "slurmd" if facts["is_slurm_node"] else "sackd" if facts["is_login_host"] else ""
    runs_cluster = bool(settings["is_controller"] and facts["recorded_controller"])
    is_outdated = any(installed[name] != package_version for name in packages if name in installed)
    return Install(
        packages, daemon, runs_cluster, bool(runs_cluster or daemon) and is_outdated and not settings["is_recovering"]
    )
