#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: nvidia_archives
short_description: Install a CUDA toolkit or Fabric Manager from NVIDIA's redistributable archives
description:
  - Downloads the archives that a release's manifest lists, checks their SHA-256 and unpacks them into one folder.
  - Installs again when a file is missing or has another size. A toolkit that something else put there is kept.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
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

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._nvidia.nvidia_archives import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
