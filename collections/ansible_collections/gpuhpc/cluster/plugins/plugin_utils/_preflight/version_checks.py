"""Preflight checks of which Slurm a host may get. Each raises ClusterError."""

from __future__ import annotations

import re

from ...module_utils._base.errors import ClusterError
from .._builds import build_inputs
from .._builds.source_checks import check_tarball, local_file, require
from .._inventory.site import ADOPT, UPGRADE, Host, Site

OLDEST_SLURM = (24, 11)


def slurm_version(host: Host) -> str:
    if folder := host.settings["slurm_build_prebuilt_dir"]:
        return str(build_inputs.prebuilt_packages(folder, host.facts["os"]["family"])["version"].partition("-")[0])
    return str(host.settings["slurm_build_version"])


def version_numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version.partition("-")[0])))


def installed_slurm(host: Host) -> str:
    package = "slurm" if host.facts["os"]["family"] == "RedHat" else "slurm-smd"
    return str(host.facts["packages"].get(package, "").partition("-")[0])


def check_controller_is_not_older(host: Host, site: Site) -> None:
    controller = site.hosts[site.controller]
    is_installing = site.controller in site.hosts_in_run and controller.settings["slurm_build_enabled"]
    controllers = slurm_version(controller) if is_installing else installed_slurm(controller)
    if controllers and version_numbers(slurm_version(host))[:2] > version_numbers(controllers)[:2]:
        raise ClusterError(
            f"Slurm {slurm_version(host)} cannot join a controller on {controllers}. Upgrade that first."
        )


def check_slurm_build(host: Host, site: Site) -> None:
    if not host.settings["slurm_build_prebuilt_dir"]:
        require(host.settings, "slurm_build_version", r"\d+\.\d+\.\d+", "a full version, such as 26.05.6")
    elif host.settings["slurm_build_nvlink_guarantee"]:
        raise ClusterError(
            "slurm_build_nvlink_guarantee patches Slurm, and slurm_build_prebuilt_dir compiles none. Unset one."
        )
    version = slurm_version(host)
    wanted = version_numbers(version)
    if wanted < OLDEST_SLURM:
        raise ClusterError(f"Slurm {version} cannot report its GPUs. Set slurm_build_version to 24.11 or newer.")
    if host.name == site.controller and (running := host.facts["kept_settings"].get("slurm_build_version")):
        check_upgrade(running, version)
        check_consent(running, version, site)
    elif (installed := installed_slurm(host)) and not host.facts["foreign_slurm"]:
        check_upgrade(installed, version)
    check_controller_is_not_older(host, site)
    if not host.settings["slurm_build_prebuilt_dir"]:
        check_tarball(host.settings, "slurm_build")
        for patch in host.settings["slurm_build_patches"]:
            local_file("slurm_build_patches", patch.strip())


def check_consent(running: str, wanted: str, site: Site) -> None:
    """Refuses another Slurm for the controller outside upgrade.yml and adopt.yml. Nodes only follow it."""
    takeover = site.hosts[site.controller].facts["takeover"] or {}
    if running == wanted or site.playbook == UPGRADE or ADOPT in (site.playbook, takeover.get("playbook")):
        return
    raise ClusterError(
        f"the cluster runs Slurm {running}, and the variables ask for {wanted}. An upgrade cannot be undone, so only "
        f"{UPGRADE} makes one."
    )


def check_upgrade(installed: str, wanted: str) -> None:
    old, new = version_numbers(installed), version_numbers(wanted)
    if new < old:
        raise ClusterError(
            f"Slurm {installed} is installed, and going back to {wanted} can lose its jobs. Keep {installed}."
        )
    # Each half of a year has one release, which reads the state of the three before it.
    if (new[0] * 12 + new[1]) // 6 - (old[0] * 12 + old[1]) // 6 > 3:
        raise ClusterError(
            f"Slurm {wanted} cannot read the state of {installed}. Upgrade by at most three releases: from 23.11, for "
            "one, set slurm_build_version to 25.05.9 first."
        )
