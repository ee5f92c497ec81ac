#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: ephemeral_disk
short_description: Make the ephemeral disks a host's scratch space
description:
  - Finds ephemeral disks by model, udev link or label. Adopts a mounted one, mounts a formatted one, and formats blank
    ones, striped if there are several. Any other disk is left untouched, with a warning that gives the evidence.
  - Stores its options, so that the program C(gpuhpc-node) can do the same at boot.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Finds the disks and makes the plan., support: full}
  diff_mode: {description: Shows the commands., support: full}
options:
  devices:
    description:
      - The disks to use instead, by names that survive a reboot, such as V(/dev/disk/by-id/...) or V(UUID=...).
      - A named disk is formatted if it is blank.
    type: list
    elements: str
    default: []
  mount_point:
    description: Where scratch appears. A disk that is mounted elsewhere stays there too.
    type: path
    required: true
  disk_required:
    description: Whether to fail without a disk. By default a host needs one if it is named, or once it has had one.
    type: bool
"""

EXAMPLES = """
- name: Prepare scratch
  gpuhpc.cluster.ephemeral_disk:
    mount_point: /scratch
"""

RETURN = """
has_scratch: {description: Whether the mount point holds an ephemeral disk., returned: success, type: bool}
missing_programs:
  description: Programs to install first. If there are any, nothing was done.
  returned: success
  type: list
  elements: str
"""

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.file_set import FileSet
from ..module_utils._base.module_main import finish
from ..module_utils._scratch import disk_identity, scratch, scratch_setup


def converge(module: Any) -> dict[str, Any]:
    options = module.params
    names = disk_identity.clean_names(options["devices"])
    settings = scratch.Settings(names, str(Path(options["mount_point"])), options["disk_required"])
    if missing := scratch_setup.missing_programs(scratch_setup.look(settings)):
        return {"changed": False, "has_scratch": False, "missing_programs": missing}
    outcome = scratch_setup.prepare(settings, module.check_mode)
    # Only now, so that settings which fail never reach a boot.
    stored = FileSet({scratch.SETTINGS: settings.serialize()})
    if not module.check_mode:
        stored.install()
    return {
        "changed": bool(outcome.steps or stored.after),
        "diff": [*stored.diff(), {"prepared": "\n".join(outcome.steps)}],
        "warnings": outcome.refusals,
        "has_scratch": outcome.has_scratch,
        "missing_programs": [],
    }


def main() -> None:
    options = {
        "devices": {"type": "list", "elements": "str", "default": []},
        "mount_point": {"type": "path", "required": True},
        "disk_required": {"type": "bool"},
    }
    finish(AnsibleModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
