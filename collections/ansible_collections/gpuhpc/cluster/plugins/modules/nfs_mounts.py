#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: nfs_mounts
short_description: Mount shares, unless that would hide files
description:
  - Before it mounts over a folder that has files, it mounts the share aside, and looks for each of them there.
  - It leaves /etc/fstab to the caller, and returns the lines.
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

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base import file_set
from ..module_utils._base.module_main import finish
from ..module_utils._nfs import nfs_mounts


def converge(module: Any) -> dict[str, Any]:
    options = module.params
    wanted = [
        nfs_mounts.Share(Path(mount_point), folder, options["server"], options["options"])
        for mount_point, folder in sorted(options["shares"].items())
    ]
    mounted, fstab = nfs_mounts.converge(wanted, file_set.read(Path("/etc/fstab")) or "", module.check_mode)
    steps = "\n".join(f"mount {share.source} {share.mount_point}" for share in mounted)
    return {"changed": bool(mounted), "fstab": fstab, "diff": {"prepared": steps}}


def main() -> None:
    options = {
        "server": {"type": "str"},
        "shares": {"type": "dict", "required": True},
        "options": {"type": "str", "default": "hard"},
    }
    finish(AnsibleModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
