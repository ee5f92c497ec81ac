"""Preflight checks of what one host presents."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..module_utils import gpu_support
from .site import Host

SUPPORTED_RELEASES = ("debian12", "debian13", "ubuntu22.04", "ubuntu24.04", "el9", "el10")
SUPPORTED_ARCHITECTURES = ("x86_64", "aarch64")
NEEDED_FREE_MB = 2048
# munge rejects a credential from 300 s on. This leaves room for drift and for the error of the measurement.
LARGEST_SKEW_SECONDS = 120


def system(host: Host) -> Iterator[str]:
    facts = host.facts
    if facts["os"]["release"] not in SUPPORTED_RELEASES or facts["os"]["architecture"] not in SUPPORTED_ARCHITECTURES:
        yield (
            f"{facts['os']['name']} on {facts['os']['architecture']} is not supported. "
            "Install Debian 12 or 13, Ubuntu 22.04 or 24.04, or EL 9 or 10, on x86_64 or aarch64."
        )
    if not facts["is_root"]:
        yield "Ansible does not become root. Give its user sudo, and do not set ansible_become to false."
    if not facts["has_systemd"]:
        yield "systemd does not run, as in most containers. Use a virtual machine or bare metal."
    if facts["free_mb"] < NEEDED_FREE_MB:
        yield f"/var/lib has under {NEEDED_FREE_MB} MB free. Free some space."
    for activity in facts["unsettled"]:
        yield f"{activity}. Let it end, or raise common_wait_seconds."


def slurm_account(host: Host) -> Iterator[str]:
    account, wanted = host.facts["slurm_account"], host.settings["common_slurm_uid"]
    for kind, noun, command in (("uid", "user", "usermod -u"), ("gid", "group", "groupmod -g")):
        if account[kind] not in (None, wanted):
            yield (
                f"the {noun} slurm has {kind} {account[kind]}, and all hosts need {wanted}. "
                f"Run `{command} {wanted} slurm`, or set common_slurm_uid for all hosts."
            )
        elif account[f"{kind}_owner"] not in (None, "slurm"):
            yield (
                f"{kind} {wanted}, meant for slurm, belongs to {account[f'{kind}_owner']}. "
                "Set common_slurm_uid to an id that is free on all hosts."
            )


def gpus(host: Host) -> Iterator[str]:
    pci_ids, driver, version = host.facts["pci_gpus"], host.facts["driver"], host.settings["cuda_version"]
    installs_driver = pci_ids and host.settings["nvidia_driver_enabled"] and not driver["installed"]
    if installs_driver and (obstacle := gpu_support.driver_obstacle(host.facts["os"]["release"], pci_ids)):
        yield f"{obstacle}. Install a driver yourself, and it is kept."
    if host.settings["cuda_enabled"] and re.fullmatch(r"auto|\d+\..*", version):
        version = gpu_support.CUDA_12 if version == "auto" else version
        if obstacle := gpu_support.cuda_obstacle(version, pci_ids, driver["version"]):
            yield f"{obstacle}. Set cuda_version to an older release."


def against_controller(host: Host, controller: Host) -> Iterator[str]:
    if abs(skew := host.facts["clock_offset"] - controller.facts["clock_offset"]) > LARGEST_SKEW_SECONDS:
        yield (
            f"its clock is {abs(skew)} s {'ahead of' if skew > 0 else 'behind'} {controller.name}'s, so munge would "
            "reject its messages. Set the wrong clock, for one with `chronyc makestep`."
        )
    if host.settings["common_slurm_uid"] != controller.settings["common_slurm_uid"]:
        yield f"common_slurm_uid differs from {controller.name}'s. Set it once, for all hosts."
    if host.facts["is_slurm_node"] and not controller.facts["recorded_controller"]:
        yield (
            f"it is a node of a cluster that {controller.name} has no records of, and an empty controller would abort "
            "its jobs. Restore /var/lib/gpuhpc, /var/spool/slurmctld and /etc/munge there. To start afresh, delete "
            "/etc/systemd/system/slurmd.service.d/gpuhpc.conf on the node."
        )


def blockers(host: Host, controller: Host) -> list[str]:
    found = [*system(host), *slurm_account(host), *gpus(host), *against_controller(host, controller)]
    if (path := host.facts["foreign_slurm"]) and (host.settings["slurm_build_enabled"] or path.endswith(".conf")):
        found.append(f"{path} belongs to a Slurm that gpuhpc did not set up. Remove that Slurm, or use another host.")
    return found
