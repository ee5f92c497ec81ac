#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: nfs_mounts
short_description: Mount shares, unless that would hide files
description:
  - Before it mounts over a folder that has files, it mounts the share aside, and looks for each of them there.
  - It leaves /etc/fstab to the caller, and returns the lines.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Mounts and compares nothing., support: full}
  diff_mode: {description: Lists the mounts., support: full}
options:
  server: {description: The server's address. Omit it on the server itself., type: str}
  shares: {description: The folders on the server by mount point., type: dict, required: true}
  options: {description: Options for mount.nfs., type: str, default: hard}
"""

EXAMPLES = """
- name: Mount /home
  gpuhpc.cluster.nfs_mounts:
    server: 10.0.0.2
    shares: {/home: /srv/home}
"""

RETURN = """
fstab: {description: Lines for the shares that the site has none for., returned: success, type: str}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._nfs.mount_shares import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
