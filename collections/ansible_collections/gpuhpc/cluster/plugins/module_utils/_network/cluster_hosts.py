"""The module cluster_hosts: list the cluster in /etc/hosts, and take the host's own name off loopback."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from . import hosts_file
from .hosts_file import PATH as HOSTS

OPTIONS: dict[str, Any] = {
    "lines": {"type": "list", "elements": "str", "required": True},
    "address": {"type": "str"},
    "own_names": {"type": "list", "elements": "str", "default": []},
}


def apply(module: Any) -> dict[str, Any]:
    before = HOSTS.read_text(errors="surrogateescape")
    after = hosts_file.updated(before, module.params["lines"], module.params["address"], module.params["own_names"])
    if after != before and not module.check_mode:
        staged = Path(module.tmpdir, "hosts")
        staged.write_text(after, errors="surrogateescape")
        module.atomic_move(str(staged), str(HOSTS))
    diff = {"before": before, "after": after, "before_header": str(HOSTS), "after_header": str(HOSTS)}
    return {"changed": after != before, "diff": diff}
