#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: nvidia_archives
short_description: Install a CUDA toolkit or Fabric Manager from NVIDIA's redistributable archives
description:
  - Downloads the archives that a release's manifest lists, checks their SHA-256 and unpacks them into one folder.
  - Installs again when a file is missing or has another size. A toolkit that something else put there is kept.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Downloads nothing., support: full}
  diff_mode: {description: Names the release and the folder., support: full}
options:
  version:
    description: A release with three numbers, such as V(13.0.2).
    type: str
    required: true
  components:
    description:
      - V(minimal) is nvcc and the runtime, and V(full) adds libraries and tools.
      - V(nvml) is NVML's header alone, and V(build) is that with V(minimal).
      - V(fabricmanager) comes from the driver's archives, and takes a driver's version.
    type: str
    choices: [minimal, full, nvml, build, fabricmanager]
    default: full
  dest:
    description: The toolkit's folder.
    type: path
    required: true
  link:
    description: A symbolic link to O(dest), made only if nothing has that name.
    type: path
  mirror:
    description: The address of the folder that holds C(redistrib_VERSION.json), or that folder's path on the host.
    type: str
    required: true
  manifest_checksum:
    description: The manifest's SHA-256. Without it the manifest is trusted as far as its address is.
    type: str
  bundle:
    description: A bundle's folder on the control machine. If set, the archives come from there instead of O(mirror).
    type: str
"""

EXAMPLES = """
- name: Install nvcc and the runtime
  gpuhpc.cluster.nvidia_archives:
    version: 13.0.2
    components: minimal
    dest: /usr/local/cuda-13.0
    mirror: https://developer.download.nvidia.com/compute/cuda/redist
"""

RETURN = """
kept_foreign:
  description: Whether O(dest) holds a toolkit that this module did not install.
  returned: success
  type: bool
architecture: {description: The host's architecture., returned: success, type: str}
"""

import os
import platform
import tempfile
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base import downloads
from ..module_utils._base.module_main import finish
from ..module_utils._nvidia import nvidia_redist


def install(options: dict[str, Any], toolkit: nvidia_redist.Toolkit) -> None:
    # Beside the result, where preflight has counted the space.
    toolkit.prefix.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=toolkit.prefix.parent, prefix=".gpuhpc-") as folder:

        def fetch(name: str) -> Path:
            return downloads.download(f"{options['mirror'].rstrip('/')}/{name}", Path(folder, "download"))

        name = nvidia_redist.manifest_name(options["version"])
        manifest = nvidia_redist.read_manifest(fetch(name), name, options["manifest_checksum"])
        toolkit.install(nvidia_redist.select_archives(manifest, options["components"], platform.machine()), fetch)


def converge(module: Any) -> dict[str, Any]:
    options = module.params
    toolkit = nvidia_redist.Toolkit(Path(options["dest"]), options["version"], options["components"])
    steps = []
    if not toolkit.is_foreign() and not toolkit.is_complete():
        steps.append(f"install {options['version']} ({options['components']}) in {toolkit.prefix}")
        if not module.check_mode:
            install(options, toolkit)
    for folder in toolkit.closed_folders():
        steps.append(f"open {folder} to users")
        if not module.check_mode:
            folder.chmod(0o755)
    if options["link"] and not os.path.lexists(options["link"]):
        steps.append(f"link {options['link']} to {toolkit.prefix}")
        if not module.check_mode:
            Path(options["link"]).symlink_to(toolkit.prefix)
    found = {"kept_foreign": toolkit.is_foreign(), "architecture": platform.machine()}
    return {"changed": bool(steps), **found, "diff": {"prepared": "\n".join(steps)}}


def main() -> None:
    options = {
        "version": {"type": "str", "required": True},
        "components": {"type": "str", "choices": list(nvidia_redist.COMPONENT_SETS), "default": "full"},
        "dest": {"type": "path", "required": True},
        "link": {"type": "path"},
        "mirror": {"type": "str", "required": True},
        "manifest_checksum": {"type": "str"},
        "bundle": {"type": "str"},
    }
    finish(AnsibleModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
