"""Checks that this machine can hold the lab, then installs the programs that it lacks."""

import os
import resource
import shutil
import subprocess
from pathlib import Path

from .commands import LabError, as_root, run, say
from .paths import LAB

# A number set aside for local use. With NVIDIA's own, 195, the hosts would reach this machine's real GPUs.
GPU_DEVICE_MAJOR = 120
PACKAGE_BY_PROGRAM = {
    "podman": "podman",
    "netavark": "netavark",
    "iptables": "iptables",
    "runc": "runc",
    "mmdebstrap": "mmdebstrap",
    "ssh": "openssh-client",
    "mkfs.ext4": "e2fsprogs",
}
DEBIAN_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def find_program(name: str) -> str | None:
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/sbin:/usr/lib/podman:/usr/libexec/podman")


def missing_packages() -> list[str]:
    missing = [package for program, package in PACKAGE_BY_PROGRAM.items() if not find_program(program)]
    return missing if DEBIAN_KEYRING.exists() else [*missing, "debian-archive-keyring"]


def check() -> None:
    result = subprocess.run(["sh", LAB / "check-machine.sh"], stderr=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        raise LabError(result.stderr.strip())
    if missing_packages() and not shutil.which("apt-get"):
        raise LabError(f"install {', '.join(missing_packages())} first; the lab can do that only with apt-get.")
    if str(GPU_DEVICE_MAJOR) in Path("/proc/devices").read_text().split("Block devices")[0].split():
        raise LabError(f"a driver here already uses device number {GPU_DEVICE_MAJOR}, which the simulated GPUs take.")


def enabled_units() -> set[Path]:
    return set(Path("/etc/systemd").glob("*/*.wants/*"))


def prepare() -> None:
    check()
    if not (packages := missing_packages()):
        return
    say(f"installing with apt-get: {' '.join(packages)}")
    enabled_before = enabled_units()
    try:
        run(*as_root("apt-get", "update"))
        install = ("apt-get", "install", "--yes", "--no-install-recommends", *packages)
        run(*as_root("env", "DEBIAN_FRONTEND=noninteractive", *install))
    finally:
        # Debian's podman enables timers and sockets that the lab does not need.
        for link in enabled_units() - enabled_before:
            run(*as_root("rm", link))
            if Path("/run/systemd/system").exists() and link.parts[3] == "system":
                run(*as_root("systemctl", "stop", link.name))


def container_limits() -> list[str]:
    """Podman's default limits may exceed ours, and then no container starts."""
    files = min(resource.getrlimit(resource.RLIMIT_NOFILE)[1], 524288)
    processes = int(Path("/proc/sys/kernel/pid_max").read_text())
    if (hard_limit := resource.getrlimit(resource.RLIMIT_NPROC)[1]) != resource.RLIM_INFINITY:
        processes = min(processes, hard_limit)
    return [f"--ulimit=nofile={files}:{files}", f"--ulimit=nproc={processes}:{processes}"]


def run_options() -> list[str]:
    # conmon's own cgroup would outlive the lab.
    return ["--cgroups=no-conmon", *container_limits(), *cgroup_parent()]


def cgroup_parent() -> list[str]:
    """Under cgroup v1, keeps the hosts inside the caller's memory limit."""
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers == "memory" and path != "/":
            return [f"--cgroup-parent={path}"]
    return []
