#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: cluster_services
short_description: Stop and remove the collection's services on a host
description:
  - Packages, records, keys, Slurm state, databases, mounts and files of users stay.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Stops and removes nothing., support: full}
  diff_mode: {description: Lists the units and files., support: full}
options:
  units:
    description: The units to stop, in that order. Unless given, those that the roles declare.
    type: list
    elements: str
    default: []
  files:
    description: The files to remove. Unless given, those that the roles declare.
    type: list
    elements: str
    default: []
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
from ..module_utils._slurm import munge_keys


def is_in_use(unit: str) -> bool:
    state = daemons.unit_properties(unit)
    return state["ActiveState"] not in ("inactive", "failed") or state["UnitFileState"] == "enabled"


def remove(module: Any) -> dict[str, Any]:
    options = module.params
    units = list(filter(is_in_use, options["units"]))
    keys = [str(munge_keys.PATH)] if options["forget_key"] else []
    files = [path for path in map(Path, dict.fromkeys([*options["files"], *keys])) if path.exists()]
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
    options = {
        "forget_key": {"type": "bool", "default": False},
        **{name: {"type": "list", "elements": "str", "default": []} for name in ("units", "files")},
    }
    finish(AnsibleModule(options, supports_check_mode=True), remove)


if __name__ == "__main__":
    main()
