"""The module cluster_firewall: open TCP ports to the cluster alone."""

from __future__ import annotations

from typing import Any

from . import firewalls

OPTIONS: dict[str, Any] = {
    "firewall": {"type": "str", "choices": ["firewalld", "ufw"], "required": True},
    "service": {"type": "str", "choices": ["slurm", "nfs"], "default": "slurm"},
    "address": {"type": "str", "required": True},
    "sources": {"type": "list", "elements": "str", "required": True},
    "ports": {"type": "list", "elements": "str", "required": True},
    "peers": {"type": "list", "elements": "str"},
}


def apply(module: Any) -> dict[str, Any]:
    options = module.params

    def keep(service: str, sources: list[str], ports: list[str]) -> list[tuple[set[str], set[str]]]:
        return firewalls.keep(options["firewall"], service, options["address"], sources, ports, module.check_mode)

    services = [keep(options["service"], options["sources"], options["ports"])]
    if options["peers"] is not None:
        services.append(keep("peers", options["peers"], firewalls.ALL_PORTS))
    changes = [change for service in services for change in service]
    before, after = ({rule for service in services for rule in service[-1][side]} for side in (0, 1))
    return {
        "changed": any(old != new for old, new in changes),
        "rules": sorted(after),
        "diff": {"before": {"rules": sorted(before)}, "after": {"rules": sorted(after)}},
    }
