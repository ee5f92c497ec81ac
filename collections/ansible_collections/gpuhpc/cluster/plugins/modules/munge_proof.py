#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: munge_proof
short_description: Check that this host's munged accepts another host's credential
description:
  - Unlike a command with C(no_log), it keeps the credential out of logs and still says why it failed.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Is skipped., support: none}
  diff_mode: {description: Changes nothing., support: N/A, details: There is no difference to show.}
options:
  credential:
    description: The output of C(munge --no-input).
    type: str
    required: true
  origin:
    description: The host that made it.
    type: str
    required: true
"""

EXAMPLES = """
- name: Decode the controller's credential
  gpuhpc.cluster.munge_proof:
    credential: "{{ made_on_the_controller.stdout }}"
    origin: ctl
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._slurm.munge_proof import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS), apply)


if __name__ == "__main__":
    main()
