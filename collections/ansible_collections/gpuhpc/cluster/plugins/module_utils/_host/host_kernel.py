"""Reads what building a module for the running kernel would need. Changes nothing."""

from __future__ import annotations

import re
import tempfile
from pathlib import Path
from typing import Any

from .._base.errors import ClusterError
from .._base.runner import Result, attempt, run

SECURE_BOOT = Path("/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c")
DKMS_KEYS = ("/var/lib/dkms/mok.pub", "/var/lib/shim-signed/mok/MOK.der")
LOOKUP_SECONDS = 600


def package_names(family: str, release: str) -> dict[str, list[str]]:
    """The running kernel's headers, and the packages that follow the current kernel."""
    if family == "RedHat":
        version, _plus, variant = release.partition("+")
        if "uek" in version:
            headers = [f"kernel-uek{variant}-devel-{version}"]
            return {
                "header_packages": headers,
                "current_packages": [f"kernel-uek{variant}", f"kernel-uek{variant}-devel"],
            }
        kernel = f"kernel-{variant}" if variant else "kernel"
        headers = [f"{kernel}-devel-{version}", f"{kernel}-devel-matched-{version}"]
        return {"header_packages": headers, "current_packages": [kernel, f"{kernel}-devel-matched"]}
    flavour = re.sub(r"^[^-]*(-\d[^-]*)*-?", "", release)
    current = [f"linux-image-{flavour}", f"linux-headers-{flavour}"]
    return {"header_packages": [f"linux-headers-{release}"], "current_packages": current}


def private_apt_lists(folder: str) -> tuple[list[str], Result]:
    """Fetches them into the folder. Returns apt's options for using them, and how that went."""
    private = [f"--option=Dir::{key}={folder}" for key in ("State::lists", "Cache")]
    Path(folder, "partial").mkdir()
    update = attempt(["apt-get", "update", *private, "--option=APT::Sandbox::User=root"], timeout=LOOKUP_SECONDS)
    return private, update


def private_dnf(folder: str) -> list[str]:
    private = [f"--setopt={key}={folder}" for key in ("cachedir", "logdir", "persistdir")]
    return ["dnf", "--quiet", "--assumeyes", *private]


def obtainable_with_apt(names: dict[str, list[str]], folder: str) -> list[str]:
    [headers], follower = names["header_packages"], names["current_packages"][1]
    private, update = private_apt_lists(folder)
    if not re.search(r"Candidate: \d", run(["apt-cache", "policy", *private, headers])):
        if trouble := re.findall(r"^(?:E: |W: Failed).*", update.output, re.MULTILINE):
            raise ClusterError(trouble[0])
        return []
    # With it, later kernels get their headers too. If it is ahead, it would bring a kernel that nobody asked for.
    is_level = headers in attempt(["apt-cache", "depends", *private, follower]).stdout.split()
    return [headers, follower] if is_level else [headers]


def obtainable_with_dnf(names: dict[str, list[str]], folder: str) -> list[str]:
    query = [*private_dnf(folder), "repoquery", names["header_packages"][0]]
    return names["header_packages"] if run(query, timeout=LOOKUP_SECONDS).strip() else []


def rejects_our_modules() -> bool:
    if not SECURE_BOOT.exists() or not SECURE_BOOT.read_bytes().endswith(b"\x01"):
        return False
    # mokutil's exit status for an enrolled key differs between its versions.
    answers = [attempt(["mokutil", "--test-key", key]).output for key in DKMS_KEYS if Path(key).exists()]
    answers.append(attempt(["mokutil", "--sb-state"]).output)
    return not re.search("is already (enrolled|in db)|validation is disabled", " ".join(answers))


def read(family: str, look_for_headers: bool) -> dict[str, Any]:
    release = Path("/proc/sys/kernel/osrelease").read_text().strip()
    names = package_names(family, release)
    kernel: dict[str, Any] = {
        "release": release,
        "boot_id": Path("/proc/sys/kernel/random/boot_id").read_text().strip(),
        "rejects_our_modules": rejects_our_modules(),
        "headers": "installed" if Path("/lib/modules", release, "build", "Makefile").exists() else "not sought",
        "header_packages": [],
        "current_packages": names["current_packages"],
        "lookup_error": None,
    }
    if look_for_headers and kernel["headers"] != "installed" and family in ("Debian", "RedHat"):
        # The lists go to a folder of ours, so that the host's own stay as they are.
        with tempfile.TemporaryDirectory() as folder:
            try:
                found = (obtainable_with_apt if family == "Debian" else obtainable_with_dnf)(names, folder)
                kernel.update(headers="available" if found else "gone", header_packages=found)
            except ClusterError as error:
                kernel["lookup_error"] = " ".join(str(error).split())[-400:]
    return kernel
