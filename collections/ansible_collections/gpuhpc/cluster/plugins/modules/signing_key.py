#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: signing_key
short_description: Install a repository's signing key, by its fingerprint
description:
  - Takes that one key from a downloaded file, and fails if the file lacks it. Needs gpg. An existing O(dest) is kept,
    because the vendor's keyring package may have renewed it.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Downloads nothing., support: full}
  diff_mode: {description: Shows no difference., support: none}
options:
  url:
    description: A file of OpenPGP keys.
    type: str
    required: true
  fingerprint:
    description: The key's fingerprint.
    type: str
    required: true
  dest:
    description: Where to put it. A name that ends in C(.gpg) gets the binary form, and any other the text form.
    type: path
    required: true
"""

EXAMPLES = """
- name: Trust NVIDIA's key for EL 9
  gpuhpc.cluster.signing_key:
    url: https://developer.download.nvidia.com/compute/cuda/repos/rhel9/x86_64/D42D0685.pub
    fingerprint: 610C7B14E068A878070DA4E99CD0A493D42D0685
    dest: /etc/pki/rpm-gpg/RPM-GPG-KEY-gpuhpc-nvidia
"""

RETURN = ""

import tempfile
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base import downloads
from ..module_utils._base.errors import ClusterError
from ..module_utils._base.module_main import finish
from ..module_utils._base.runner import attempt, run


def converge(module: Any) -> dict[str, Any]:
    url, dest = module.params["url"], Path(module.params["dest"])
    fingerprint = module.params["fingerprint"].replace(" ", "")
    if dest.exists() or module.check_mode:
        return {"changed": not dest.exists()}
    with tempfile.TemporaryDirectory() as folder:
        gpg, exported = ["gpg", "--batch", "--no-autostart", f"--homedir={folder}"], Path(folder, "exported")
        attempt([*gpg, "--import", str(downloads.download(url, Path(folder, "keys")))])
        run([*gpg, *["--armor"] * (dest.suffix != ".gpg"), f"--output={exported}", "--export", f"0x{fingerprint}"])
        if not exported.exists() or not exported.stat().st_size:
            raise ClusterError(
                f"{url} lacks the key {fingerprint}. If the repository has a new key, confirm its fingerprint with "
                "its owner and put it in nvidia_repository_key."
            )
        dest.parent.mkdir(parents=True, exist_ok=True)
        module.atomic_move(str(exported), str(dest))
    dest.chmod(0o644)
    return {"changed": True}


def main() -> None:
    options = {name: {"type": "str", "required": True} for name in ("url", "fingerprint")}
    finish(AnsibleModule({**options, "dest": {"type": "path", "required": True}}, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
