"""What each host is called in Slurm."""

from __future__ import annotations

import ipaddress
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

VALID_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,62}")
RESERVED_NAMES = ("all", "default")


def first_label(name: str) -> str:
    return name.partition(".")[0]


def name_from_inventory(inventory_name: str) -> str | None:
    """The node name in an inventory name, or None if that is only a way to reach the host."""
    try:
        ipaddress.ip_address(inventory_name)
    except ValueError:
        return None if first_label(inventory_name) == "localhost" else first_label(inventory_name)
    return None


def node_names(
    inventory_names: list[str], hostnames: Mapping[str, str], recorded: Mapping[str, Mapping[str, Any]]
) -> dict[str, str]:
    """Names for all inventory hosts that have one yet, whether or not this run reached them."""
    recorded_names = {record["inventory_name"]: name for name, record in recorded.items()}
    names = {
        host: name_from_inventory(host) or recorded_names.get(host) or first_label(hostnames.get(host, ""))
        for host in inventory_names
    }
    return {host: name for host, name in names.items() if name}


def name_problems(names: Mapping[str, str]) -> list[str]:
    rename = "Give it another name in the inventory, with its address in ansible_host."
    problems = []
    hosts_by_name = defaultdict(list)
    for host, name in names.items():
        hosts_by_name[name.lower()].append(host)
        if name.lower() in RESERVED_NAMES:
            problems.append(f"{host}: Slurm reserves the node name '{name}'. {rename}")
        elif not VALID_NAME.fullmatch(name):
            problems.append(f"{host}: the node name '{name}' is not up to 63 letters, digits, - and _. {rename}")
    for name, hosts in hosts_by_name.items():
        if len(hosts) > 1:
            problems.append(f"{', '.join(hosts)}: all would be the node '{name}'. Give each its own first label.")
    return problems
