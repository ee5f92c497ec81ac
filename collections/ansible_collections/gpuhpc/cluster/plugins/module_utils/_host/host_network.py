"""Reads a host's names, addresses and firewall. Changes nothing."""

from __future__ import annotations

import json
import re
import socket
from typing import Any

from .._base import daemons
from .._base.runner import attempt

# These carry the same address on every host, or one that no peer can reach. Docker's bridges end in a network's id.
HOST_ONLY_INTERFACE = re.compile(r"(docker|virbr|podman|cni|lxcbr|lxdbr).*|br-[0-9a-f]{12}")


def ip_json(*arguments: str) -> list[dict[str, Any]]:
    result = attempt(["ip", "-json", "-4", *arguments])
    return list(json.loads(result.stdout)) if result.ok else []


def addresses() -> list[dict[str, Any]]:
    routes = ip_json("route", "show")
    result = []
    for link in ip_json("address", "show", "up"):
        name = link.get("ifname", "")
        own = [route["dst"] for route in routes if name in (hop.get("dev") for hop in route.get("nexthops", [route]))]
        result += [
            {
                "cidr": f"{address['local']}/{address['prefixlen']}",
                "default": "default" in own,
                "routes": [destination for destination in own if destination != "default"],
            }
            for address in link.get("addr_info", [])
            if address.get("scope") == "global" and ("default" in own or not HOST_ONLY_INTERFACE.fullmatch(name))
        ]
    return result


def full_name(name: str, hostname: str) -> str:
    """The host's full name, as `hostname --fqdn` finds it. Empty without a domain."""
    canonical = attempt(["getent", "ahostsv4", name], timeout=5).stdout.partition("\n")[0].split()[2:]
    return next((each for each in (*canonical, hostname) if each.startswith(f"{name}.")), "")


def firewall() -> str | None:
    if daemons.active("firewalld"):
        return "firewalld"
    return "ufw" if attempt(["ufw", "status"]).stdout.startswith("Status: active") else None


def read(name: str | None) -> dict[str, Any]:
    hostname = socket.gethostname()
    return {
        "hostname": hostname,
        "addresses": addresses(),
        "full_name": full_name(name or hostname.partition(".")[0], hostname),
        "firewall": firewall(),
    }
