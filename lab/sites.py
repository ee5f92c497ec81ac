"""The hardware profile of each host of a site, from sites/*.yml."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import yaml

from .commands import LabError
from .paths import LAB

STOCK_IMAGE = os.environ.get("LAB_IMAGE", "")


@dataclass(frozen=True)
class Host:
    name: str
    hostname: str = ""
    image: str = "stock" if STOCK_IMAGE else "debian13"
    gpus: list[str] = field(default_factory=list)
    # The numbers of their device files, where those do not follow PCI order.
    minors: list[int] = field(default_factory=list)
    # Groups of GPUs, by index, that are each linked to each.
    nvlink: list[list[int]] = field(default_factory=list)
    # The version of a driver that is there from the start, if any.
    driver: str = "580.178.04"
    # The release of a simulated kernel, with which the host can reboot. Without it, it shows this machine's.
    kernel: str = ""
    # Sockets and cores for Slurm to see in place of this machine's, as in `package:2 core:16`.
    cpus: str = ""
    # For Slurm to see in place of this machine's.
    memory_gb: int = 0
    # Of nouveau, nvswitch, nvlink5, infiniband, secure-boot, fuse, sssd, and passthrough, which forbids GPU resets.
    features: list[str] = field(default_factory=list)
    # InfiniBand adapters that ibsim knows: each has a `switch` and its `port`, and perhaps the `gpus` near it.
    adapters: list[dict[str, Any]] = field(default_factory=list)
    ephemeral_disk: bool = False
    # Containers cannot mount NFS. All share /home through a volume, and these /work too.
    shares_work: bool = False
    # The CPU build, in /opt/pytorch.
    has_pytorch: bool = False
    # With the image `qemu`: the virtual machine's disks, by the names in lab/images/qemu/run-vm.
    vm_disks: list[str] = field(default_factory=list)
    # Its address on a second network, which joins the virtual machines.
    vm_address: str = ""
    # What it downloads in place of a vendor's files: repositories, runfile, quick-mpich, apptainer, containers or nccl.
    standins: list[str] = field(default_factory=list)
    # What a real host may come with, by the names of the functions in untidy.sh.
    untidy: list[str] = field(default_factory=list)
    prepare: str = ""
    variables: dict[str, str] = field(default_factory=dict)


def load(site: str, only: Collection[str] = ()) -> list[Host]:
    known = {path.stem: path for path in (LAB / "sites").glob("*.yml")}
    if site not in known:
        raise LabError(f"no site is named {site}. There are: {', '.join(sorted(known))}.")
    profiles = yaml.safe_load(known[site].read_text())
    if unknown := [name for name in only if name not in profiles]:
        raise LabError(f"{site} has no host {unknown[0]}. It has: {', '.join(profiles)}.")
    return [Host(name, **profile) for name, profile in profiles.items() if not only or name in only]
