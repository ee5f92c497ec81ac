#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: munge_proof
short_description: Check that this host's munged accepts another host's credential
description:
  - Unlike a command with C(no_log), it keeps the credential out of logs and still says why it failed.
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

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.errors import ClusterError
from ..module_utils._base.module_main import finish
from ..module_utils._base.runner import attempt

EXPIRED = 15


def prove(module: Any) -> dict[str, Any]:
    result = attempt(["unmunge", "--keys=STATUS"], stdin=module.params["credential"])
    # One credential serves all hosts, which can take longer than it lives. Only the right key gets that far.
    if not result.ok and result.status != EXPIRED:
        raise ClusterError(
            f"munged here rejects a credential from {module.params['origin']} ({result.output}). "
            "If it is rewound, set the two clocks right. If it is invalid, munged reads another key "
            "than /etc/munge/munge.key: look at its options in `systemctl cat munge`."
        )
    return {"changed": False}


def main() -> None:
    options = {
        "credential": {"type": "str", "required": True, "no_log": True},
        "origin": {"type": "str", "required": True},
    }
    finish(AnsibleModule(options), prove)


if __name__ == "__main__":
    main()
