#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: ephemeral_disk
short_description: Make the ephemeral disks a host's scratch space
description:
  - Finds ephemeral disks by model, udev link or label. Adopts a mounted one, mounts a formatted one, and formats blank
    ones, striped if there are several. Any other disk is left untouched, with a warning that gives the evidence.
  - Stores its options, so that the program C(gpuhpc-node) can do the same at boot.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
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

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._scratch.ephemeral_disk import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
