"""Reads a host's names, addresses and firewall. Changes nothing."""

from __future__ import annotations

import json
import socket
from typing import Any

from .host_system import active_units
from .runner import attempt

# These carry the same address on every host, or one that no peer can reach.
HOST_ONLY_INTERFACES = ("docker", "virbr", "podman", "cni", "lxcbr", "lxdbr", "br-")


def ip_json(*arguments: str) -> list[dict[str, Any]]:
    result = attempt(["ip", "-json", "-4", *arguments])
    return list(json.loads(result.stdout)) if result.ok else []


def addresses() -> list[dict[str, Any]]:
    default_interfaces = {route.get("dev") for route in ip_json("route", "show", "default")}
    return [
        {"cidr": f"{address['local']}/{address['prefixlen']}", "default": link["ifname"] in default_interfaces}
        for link in ip_json("address", "show", "up")
        if not link.get("ifname", "").startswith(HOST_ONLY_INTERFACES)
        for address in link.get("addr_info", [])
        if address.get("scope") == "global"
    ]


def dns_addresses(name: str) -> list[str]:
    """What DNS alone says, whatever /etc/hosts holds."""
    lines = attempt(["getent", "--service=dns", "ahostsv4", name], timeout=5).stdout.splitlines()
    return sorted({line.split()[0] for line in lines})


def firewall() -> str | None:
    if active_units("firewalld"):
        return "firewalld"
    return "ufw" if attempt(["ufw", "status"]).stdout.startswith("Status: active") else None


def read(name: str | None) -> dict[str, Any]:
    hostname = socket.gethostname()
    return {
        "hostname": hostname,
        "addresses": addresses(),
        "dns_addresses": dns_addresses(name or hostname.partition(".")[0]),
        "firewall": firewall(),
    }
