"""What is installed of an NVIDIA driver, and by whom. Changes nothing."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._base.formats import Format
from .._base.runner import attempt

RECEIPT = Path("/var/lib/gpuhpc/driver.json")
FORMAT = Format("receipt", ("choice",), "Delete it, and the installed driver is kept as it is.")
UNINSTALLER = Path("/usr/bin/nvidia-uninstall")
VERSION = r"[3-9]\d\d(?:\.\d+){1,2}"
PACKAGE_NAME = re.compile(r"nvidia|^libcuda|^cuda-drivers|^libnv(cuvid|optix|sdm)")
# Those that follow a flavour of the kernel, not those of one release.
PREBUILT_MODULES = re.compile(r"linux-modules-nvidia-\d+(?:-server)?(?:-open)?-(?!server-|open-)([a-z].*)")


def driver_versions(packages: Mapping[str, str]) -> dict[str, str]:
    """The driver's packages and their versions.

    The version sets the driver's packages apart from NVIDIA's others, such as CUDA and the container toolkit.
    """
    return {
        name: match[1]
        for name, version in packages.items()
        if PACKAGE_NAME.search(name) and (match := re.match(rf"(?:\d+:)?({VERSION})", version))
    }


def packages_to_hold(packages: Mapping[str, str]) -> set[str]:
    """The packages to lock at their version.

    Ubuntu's prebuilt modules exist for a new kernel only with the newest driver, so that kernel is held too.
    """
    names = set(driver_versions(packages))
    for name in packages if names else ():
        if match := PREBUILT_MODULES.fullmatch(name):
            names |= {name, *(f"linux-{kind}{match[1]}" for kind in ("", "image-", "headers-", "modules-extra-"))}
    return names & packages.keys()


def read_receipt(path: Path = RECEIPT) -> dict[str, Any] | None:
    return dict(FORMAT.read(path)["choice"]) if path.exists() else None


def read() -> dict[str, Any]:
    fabric_manager = re.search(VERSION, attempt(["nv-fabricmanager", "--version"]).stdout)
    return {
        "receipt": read_receipt(),
        "has_runfile": UNINSTALLER.exists(),
        "fabric_manager_version": fabric_manager and fabric_manager[0],
    }
