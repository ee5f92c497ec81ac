"""The module nvidia_holds: hold the NVIDIA driver's packages at their version."""

from __future__ import annotations

import re
from typing import Any

from .._base.runner import run
from .._host import host_system
from . import driver_files

VERSIONLOCK = ["dnf", "--quiet", "--disablerepo=*", "versionlock"]
OPTIONS: dict[str, Any] = {
    "family": {"type": "str", "choices": ["Debian", "RedHat"], "required": True},
    "held": {"type": "bool", "default": True},
}


def held_now(family: str) -> set[str]:
    if family == "Debian":
        return {name.partition(":")[0] for name in run(["apt-mark", "showhold"]).split()}
    return set(re.findall(r"^(\S+)-\d+:", run([*VERSIONLOCK, "list"]), re.MULTILINE))


def apply(module: Any) -> dict[str, Any]:
    family, hold = module.params["family"], module.params["held"]
    names = driver_files.packages_to_hold(host_system.installed_packages(family))
    before = held_now(family) & names
    after = names if hold else set()
    if before != after and not module.check_mode:
        apt, dnf = ("hold", "add") if hold else ("unhold", "delete")
        run([*(["apt-mark", apt] if family == "Debian" else [*VERSIONLOCK, dnf]), *sorted(before ^ after)])
    diff = {"before": {"held": sorted(before)}, "after": {"held": sorted(after)}}
    return {"changed": before != after, "packages": sorted(after), "diff": diff}
