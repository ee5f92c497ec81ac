#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: download_bundle
short_description: Gather downloads into a checksummed folder
description:
  - Checks each file, keeps those that are already right, and lists all in C(SHA256SUMS).
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Is skipped., support: none}
  diff_mode: {description: Shows no difference., support: none}
options:
  dest:
    description: The bundle's folder.
    type: path
    required: true
  files:
    description: Each file's C(name) in the bundle, C(address) and C(checksum).
    type: list
    elements: dict
    default: []
  archives:
    description:
      - Sets of NVIDIA's redistributable archives, each with an C(architecture), and with C(version), C(components),
        C(mirror) and C(manifest_checksum) as in M(gpuhpc.cluster.nvidia_archives).
    type: list
    elements: dict
    default: []
"""

EXAMPLES = """
- name: Gather what the inventory needs
  ansible.builtin.import_role:
    name: gpuhpc.cluster.bundle
"""

RETURN = """
checksums: {description: The SHA-256 of each file by its name., returned: success, type: dict}
downloaded: {description: The files that this call fetched., returned: success, type: list, elements: str}
"""

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._nvidia.bundle import Bundle


def gather(module: Any) -> dict[str, Any]:
    bundle = Bundle(Path(module.params["dest"]))
    for file in module.params["files"]:
        bundle.add_file(file["name"], file["address"], file["checksum"])
    for request in module.params["archives"]:
        bundle.add_archives(request)
    changed = bundle.finish() or bool(bundle.downloaded)
    return {"changed": changed, "checksums": bundle.listed, "downloaded": bundle.downloaded}


def main() -> None:
    lists = {name: {"type": "list", "elements": "dict", "default": []} for name in ("files", "archives")}
    finish(AnsibleModule({"dest": {"type": "path", "required": True}, **lists}), gather)


if __name__ == "__main__":
    main()
