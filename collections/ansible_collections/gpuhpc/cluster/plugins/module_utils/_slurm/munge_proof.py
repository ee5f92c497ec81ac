"""The module munge_proof: check that this host's munged accepts another host's credential."""

from __future__ import annotations

from typing import Any

from .._base.errors import ClusterError
from .._base.runner import attempt

EXPIRED, REPLAYED = 15, 17
OPTIONS: dict[str, Any] = {
    "credential": {"type": "str", "required": True, "no_log": True},
    "origin": {"type": "str", "required": True},
}


def apply(module: Any) -> dict[str, Any]:
    result = attempt(["unmunge", "--keys=STATUS"], stdin=module.params["credential"])
    # One credential serves all hosts, which can take longer than it lives, and may serve one twice.
    # Only the right key gets that far.
    if not result.ok and result.status not in (EXPIRED, REPLAYED):
        raise ClusterError(
            f"munged here rejects a credential from {module.params['origin']} ({result.output}). "
            "If it is rewound, set the two clocks right. If it is invalid, munged reads another key "
            "than /etc/munge/munge.key: look at its options in `systemctl cat munge`."
        )
    return {"changed": False}
