#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: package_upgrades
short_description: List the upgrades of the kernel and the NVIDIA driver
description:
  - Asks the repositories, past any hold, and leaves the host's own package lists as they are.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Runs as usual., support: full}
  diff_mode: {description: Shows no difference., support: none}
options:
  family:
    description: The operating system's family.
    type: str
    choices: [Debian, RedHat]
    required: true
  kernel_packages:
    description: The packages that follow the current kernel, its image first.
    type: list
    elements: str
    required: true
"""

EXAMPLES = """
- name: Look for upgrades
  gpuhpc.cluster.package_upgrades:
    family: Debian
    kernel_packages: [linux-image-amd64]
"""

RETURN = """
kernel: {description: The kernel's packages to install or upgrade., returned: success, type: list, elements: str}
driver: {description: A newer driver of the installed branch., returned: success, type: str}
"""

import re
import tempfile
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.errors import ClusterError
from ..module_utils._base.module_main import finish
from ..module_utils._base.runner import run
from ..module_utils._facts import reboots
from ..module_utils._host import host_kernel, host_system
from ..module_utils._nvidia import driver_files


def upgrades(family: str, folder: str) -> list[tuple[str, str]]:
    if family == "RedHat":
        query = ["--disableplugin=versionlock", "repoquery", "--upgrades", "--queryformat=%{name} %{version}"]
        listing = run([*host_kernel.private_dnf(folder), *query], timeout=host_kernel.LOOKUP_SECONDS)
        return re.findall(r"^(\S+) (\S+)$", listing, re.MULTILINE)
    private, update = host_kernel.private_apt_lists(folder)
    if trouble := re.findall(r"^(?:E: |W: Failed).*", update.output, re.MULTILINE):
        raise ClusterError(f"apt cannot look for upgrades: {trouble[0]}")
    return re.findall(r"^([^/\s]+)/\S* (\S+)", run(["apt", "list", "--upgradable", *private]), re.MULTILINE)


def look(module: Any) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        offers = upgrades(module.params["family"], folder)
    packages, kernel_packages = (
        host_system.installed_packages(module.params["family"]),
        module.params["kernel_packages"],
    )
    installed = driver_files.driver_versions(packages)
    # Without the first, the host follows no kernel at all.
    behind = {name for name, _version in offers} | set(kernel_packages[:1]) - packages.keys()
    # That kernel changes only together with its driver.
    behind -= driver_files.packages_to_hold(packages)
    # Fabric Manager can be ahead of every driver, so only the modules count.
    newer = [
        version
        for offer in offers
        for name, version in driver_files.driver_versions(dict([offer])).items()
        if "dkms" in name
        and version.split(".")[0] == installed.get(name, "").split(".")[0]
        and version != installed[name]
    ]
    return {
        "changed": False,
        "kernel": sorted(behind.intersection(kernel_packages)),
        "driver": max(newer, key=reboots.numbers, default=""),
    }


def main() -> None:
    options = {
        "family": {"type": "str", "choices": ["Debian", "RedHat"], "required": True},
        "kernel_packages": {"type": "list", "elements": "str", "required": True},
    }
    finish(AnsibleModule(options, supports_check_mode=True), look)


if __name__ == "__main__":
    main()
