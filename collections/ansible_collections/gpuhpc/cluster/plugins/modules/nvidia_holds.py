#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: nvidia_holds
short_description: Hold the NVIDIA driver's packages at their version
description:
  - An upgrade under the loaded module stops every GPU job. This holds the whole set, by apt-mark or versionlock.
  - With Ubuntu's prebuilt modules it holds the kernel too, because a newer one would have none.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Holds nothing., support: full}
  diff_mode: {description: Lists the held packages., support: full}
options:
  family:
    description: The operating system's family.
    type: str
    choices: [Debian, RedHat]
    required: true
  held:
    description: Whether the packages are held or released.
    type: bool
    default: true
"""

EXAMPLES = """
- name: Hold the driver
  gpuhpc.cluster.nvidia_holds:
    family: Debian
"""

RETURN = """
packages: {description: The driver's held packages., returned: success, type: list, elements: str}
"""

import re
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._base.runner import run
from ..module_utils._host import host_system
from ..module_utils._nvidia import driver_files

VERSIONLOCK = ["dnf", "--quiet", "--disablerepo=*", "versionlock"]


def held_now(family: str) -> set[str]:
    if family == "Debian":
        return {name.partition(":")[0] for name in run(["apt-mark", "showhold"]).split()}
    return set(re.findall(r"^(\S+)-\d+:", run([*VERSIONLOCK, "list"]), re.MULTILINE))


def converge(module: Any) -> dict[str, Any]:
    family, hold = module.params["family"], module.params["held"]
    names = driver_files.packages_to_hold(host_system.installed_packages(family))
    before = held_now(family) & names
    after = names if hold else set()
    if before != after and not module.check_mode:
        apt, dnf = ("hold", "add") if hold else ("unhold", "delete")
        run([*(["apt-mark", apt] if family == "Debian" else [*VERSIONLOCK, dnf]), *sorted(before ^ after)])
    diff = {"before": {"held": sorted(before)}, "after": {"held": sorted(after)}}
    return {"changed": before != after, "packages": sorted(after), "diff": diff}


def main() -> None:
    options = {
        "family": {"type": "str", "choices": ["Debian", "RedHat"], "required": True},
        "held": {"type": "bool", "default": True},
    }
    finish(AnsibleModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
