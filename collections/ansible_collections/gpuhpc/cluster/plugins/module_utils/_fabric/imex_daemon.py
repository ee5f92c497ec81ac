"""The module imex_daemon: give nvidia-imex the peers that the manifest names, and run it."""

from __future__ import annotations

import re
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from .._base import daemons, file_set, locks
from .._base.file_set import FileSet
from .._base.runner import run
from .._slurm import step_processes
from .._slurm_conf import fabric_manifest, node_manifest

OPTIONS: dict[str, Any] = {"address": {"type": "str", "required": True}}
UNIT = "nvidia-imex"
SETTINGS, PEERS = Path("/etc/nvidia-imex/config.cfg"), Path("/etc/nvidia-imex/nodes_config.cfg")
LOCK = Path("/run/gpuhpc/imex.lock")


def bound_to(address: str, settings: str) -> str:
    """As it comes, it listens on every interface."""
    for key in ("BIND_INTERFACE_IP", "IMEX_CMD_BIND_INTERFACE_IP"):
        settings, count = re.subn(rf"^{key}=.*$", f"{key}={address}", settings, flags=re.MULTILINE)
        settings = settings if count else f"{settings.rstrip()}\n{key}={address}\n"
    return settings


def keep(address: str, check_mode: bool = False) -> dict[str, Any]:
    with nullcontext() if check_mode else locks.holding(LOCK):
        peers = fabric_manifest.imex_peers_of(node_manifest.read() or "", address)
        if not peers or (settings := file_set.read(SETTINGS)) is None:
            return {"changed": False}
        files = FileSet({PEERS: "".join(f"{peer}\n" for peer in peers), SETTINGS: bound_to(address, settings)})
        if not check_mode:
            files.install()
        unit = daemons.unit_properties(UNIT)
        verbs = daemons.actions(unit, daemons.changed_since_start(unit, [str(SETTINGS), str(PEERS)]), True)
        warnings = []
        if "restart" in verbs and unit["ActiveState"] == "active" and step_processes.running_jobs():
            verbs.remove("restart")
            warnings.append(f"{UNIT} on {address} loads its new settings once the node has no jobs.")
        for verb in [] if check_mode else verbs:
            run(["systemctl", verb, *[UNIT] * (verb != "daemon-reload")])
        return {"changed": bool(files.after or verbs), "diff": files.diff(), "warnings": warnings}


def apply(module: Any) -> dict[str, Any]:
    return keep(module.params["address"], module.check_mode)
