#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: signing_key
short_description: Install a repository's signing key, by its fingerprint
description:
  - Takes that one key from a downloaded file, and fails if the file lacks it. Needs gpg. An existing O(dest) is kept,
    because the vendor's keyring package may have renewed it.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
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

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._nvidia.signing_key import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
