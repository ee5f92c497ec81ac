#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: dpkg_recovery
short_description: Finish an installation that a crash cut short
description:
  - Configures what was unpacked, installs again what was half installed, and removes no package.
  - Removes what Ansible's apt module had put in place for the length of that installation.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
  diff_mode: {description: Shows no difference., support: none}
"""

EXAMPLES = """
- name: Recover
  gpuhpc.cluster.dpkg_recovery:
"""

RETURN = ""

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base import file_set
from ..module_utils._base.module_main import finish
from ..module_utils._base.runner import attempt, run
from ..module_utils._host import host_packages

POLICY = Path("/usr/sbin/policy-rc.d")
APT = [
    "apt-get",
    "--yes",
    "--no-remove",
    "--option=DPkg::Lock::Timeout=600",
    "--option=DPkg::Options::=--force-confold",
]
UNATTENDED = {"DEBIAN_FRONTEND": "noninteractive"}
# DKMS may compile a driver meanwhile.
LONGEST_INSTALL_SECONDS = 7200


def is_leftover_policy() -> bool:
    """Whether policy-rc.d was left by a killed installation.

    A site's own may have the same text, but is older than the installation.
    """
    if file_set.read(POLICY) != "#!/bin/sh\nexit 101\n":
        return False
    return host_packages.DPKG_JOURNAL.stat().st_mtime - POLICY.stat().st_mtime < LONGEST_INSTALL_SECONDS


def recover(module: Any) -> dict[str, Any]:
    is_needed = host_packages.dpkg_was_interrupted()
    if is_needed and not module.check_mode:
        if is_leftover_policy():
            POLICY.unlink()
        # It fails on packages whose dependencies are not unpacked yet, but lets apt work again.
        attempt(
            ["dpkg", "--configure", "--pending", "--force-confold"],
            timeout=LONGEST_INSTALL_SECONDS,
            environment=UNATTENDED,
        )
        if unfinished := host_packages.unfinished_debs():
            halves = [name for name, state in unfinished.items() if state == "half-installed"]
            for command in (["update"], ["install", "--fix-broken", "--no-install-recommends", "--reinstall", *halves]):
                run([*APT, *command], timeout=LONGEST_INSTALL_SECONDS, environment=UNATTENDED)
        Path(host_packages.APT_PIN).unlink(missing_ok=True)
    return {"changed": is_needed}


def main() -> None:
    finish(AnsibleModule({}, supports_check_mode=True), recover)


if __name__ == "__main__":
    main()
