"""The module fabric_map: map the InfiniBand subnets that this host is on."""

from __future__ import annotations

import json
from typing import Any

from .._base.record_types import Port
from .._base.runner import attempt
from . import ibnetdiscover, node_ports

OPTIONS: dict[str, Any] = {}
SWEEP_SECONDS = 600


def apply(_module: Any) -> dict[str, Any]:
    cables: dict[str, Port] = {}
    warnings = []
    for port in (look.port for look in node_ports.in_use([]) if look.port["is_infiniband"]):
        # Rails usually share a subnet, and then one sweep shows them all.
        if port["guid"] not in cables:
            result = attempt(["ibnetdiscover", "-C", port["adapter"], "-P", str(port["port"])], timeout=SWEEP_SECONDS)
            cables |= ibnetdiscover.cables(result.stdout)
            if not result.ok:
                warnings.append(f"ibnetdiscover failed on {port['adapter']}: {result.stderr.strip()[-200:]}")
    # As one text, because Ansible copies a host's variables item by item.
    return {"changed": False, "cables": json.dumps(cables), "warnings": warnings}
