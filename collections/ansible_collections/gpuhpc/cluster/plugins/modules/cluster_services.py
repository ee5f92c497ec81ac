#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: cluster_services
short_description: Stop and remove the collection's services on a host
description:
  - Packages, records, keys, Slurm state, databases, mounts and files of users stay.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Stops and removes nothing., support: full}
  diff_mode: {description: Lists the units and files., support: full}
options:
  forget_key:
    description: Also delete the munge key, from a host that leaves its cluster.
    type: bool
    default: false
"""

EXAMPLES = """
- name: Uninstall
  gpuhpc.cluster.cluster_services:
"""

RETURN = ""

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base import daemons
from ..module_utils._base.module_main import finish
from ..module_utils._base.runner import run
from ..module_utils._network import hosts_file

UNITS = Path("/etc/systemd/system")
# A host from an image cannot start sshd without it.
KEPT_UNIT = "gpuhpc-host-keys.service"
DAEMONS = ("slurmd", "sackd", "slurmctld", "slurmdbd", "munge")
FILES = (
    *(f"etc/systemd/system/{name}.service.d/gpuhpc*.conf" for name in (*DAEMONS, "nvidia-fabricmanager")),
    *("etc/systemd/logind.conf.d/gpuhpc.conf", "etc/needrestart/conf.d/gpuhpc.conf"),
    *("etc/tmpfiles.d/gpuhpc-slurm.conf", "usr/local/sbin/gpuhpc-*"),
    *("etc/slurm/hooks/health.d/10-health", "etc/slurm/hooks/health.d/20-lost-jobs"),
    "var/lib/prometheus/node-exporter/gpuhpc.prom",
)


def is_in_use(unit: str) -> bool:
    state = daemons.unit_properties(unit)
    return state["ActiveState"] not in ("inactive", "failed") or state["UnitFileState"] == "enabled"


def remove(module: Any) -> dict[str, Any]:
    ours = [path for path in sorted(UNITS.glob("gpuhpc*")) if path.is_file() and path.name != KEPT_UNIT]
    units = list(filter(is_in_use, [*(path.name for path in ours if "@." not in path.name), *DAEMONS]))
    patterns = [*FILES, *["etc/munge/munge.key"] * module.params["forget_key"]]
    files = [*ours, *(path for pattern in patterns for path in Path("/").glob(pattern))]
    steps = [*(f"stop {unit}" for unit in units), *(f"remove {path}" for path in files)]
    if steps and not module.check_mode:
        for unit in units:
            run(["systemctl", "disable", "--now", unit], timeout=600)
        hosts_file.rewrite([], None, [])
        for path in files:
            path.unlink()
        run(["systemctl", "daemon-reload"])
    return {"changed": bool(steps), "diff": {"prepared": "\n".join(steps)}}


def main() -> None:
    finish(AnsibleModule({"forget_key": {"type": "bool", "default": False}}, supports_check_mode=True), remove)


if __name__ == "__main__":
    main()
