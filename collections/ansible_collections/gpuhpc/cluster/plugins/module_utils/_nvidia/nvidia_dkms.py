"""The module nvidia_dkms: make sure that DKMS has built the NVIDIA driver for a kernel."""

from __future__ import annotations

import time
from typing import Any

from .._base.errors import ClusterError
from . import dkms

RECENT_SECONDS = 600
OPTIONS: dict[str, Any] = {"kernel": {"type": "str", "required": True}, "failure": {"type": "str"}}


def apply(module: Any) -> dict[str, Any]:
    kernel, failure = module.params["kernel"], module.params["failure"]
    if failure is not None:
        raise ClusterError(dkms.explain_failure(kernel, time.time() - RECENT_SECONDS) or failure)
    version, changed = dkms.ensure_built(kernel, module.check_mode)
    return {"changed": changed, "version": version}
