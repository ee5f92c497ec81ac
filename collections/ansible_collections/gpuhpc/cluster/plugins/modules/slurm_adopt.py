#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: slurm_adopt
short_description: Take over someone else's Slurm cluster
description:
  - With O(wanted), backs the controller up and keeps its state. Without, stops a host's Slurm and sets its files aside.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Is skipped., support: none}
  diff_mode: {description: Shows no difference., support: none}
options:
  wanted:
    description: What the inventory says of the cluster. An adoption that would lose jobs or history is refused.
    type: dict
  backup_folder:
    description: Where the backup goes.
    type: path
    default: /var/backups/gpuhpc
  replaces_packages:
    description: Also set aside the units and programs of a Slurm that was installed from source.
    type: bool
    default: true
"""

EXAMPLES = """
- name: Clear a node
  gpuhpc.cluster.slurm_adopt:
"""

RETURN = """
backup: {description: The archive., returned: with O(wanted), type: str}
set_aside: {description: Files that now end in .before-gpuhpc., returned: without O(wanted), type: list, elements: str}
"""

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._lifecycle import adoption
from ..module_utils._slurm.slurmctld import Slurmctld


def act(module: Any) -> dict[str, Any]:
    options = module.params
    if not options["wanted"]:
        return {"changed": True, "set_aside": adoption.clear_host(options["replaces_packages"])}
    archive = adoption.take_state(Path(options["backup_folder"]), options["wanted"], Slurmctld())
    return {"changed": archive is not None, "backup": str(archive or "")}


def main() -> None:
    options = {
        "wanted": {"type": "dict"},
        "backup_folder": {"type": "path", "default": "/var/backups/gpuhpc"},
        "replaces_packages": {"type": "bool", "default": True},
    }
    finish(AnsibleModule(options), act)


if __name__ == "__main__":
    main()
