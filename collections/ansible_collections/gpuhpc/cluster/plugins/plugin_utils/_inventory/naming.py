"""What each host is called in Slurm."""

from __future__ import annotations

import ipaddress
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from ...module_utils._base.fact_types import HostFacts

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


def recognised_as(facts: HostFacts, by_address: Mapping[str, list[str]], recorded: Collection[str]) -> list[str]:
    """The records of this very machine. There are two while a rename is under way."""
    if not (facts["is_slurm_node"] or facts["is_login_host"] or facts["recorded_controller"]):
        return []
    addresses = [entry["cidr"].partition("/")[0] for entry in facts["addresses"]]
    addresses += ["127.0.0.1"] if facts["recorded_controller"] else []
    at_address = [name for address in addresses for name in by_address.get(address, [])]
    own = facts["slurm_node_name"]
    if own not in recorded:
        return at_address
    # A copy of a node's disk has its name too, but neither its address nor its jobs.
    return [str(own)] if own in at_address or facts["running_jobs"] else []


def current_names(
    names: Mapping[str, str], facts_by_host: Mapping[str, HostFacts], recorded: Mapping[str, Mapping[str, Any]]
) -> tuple[dict[str, str], list[str]]:
    """The names by which Slurm knows the inspected hosts until they are renamed, and what stands in the way."""
    by_address, hosts_by_name = defaultdict(list), {name: host for host, name in names.items()}
    for name, record in recorded.items():
        by_address[record["address"]].append(name)
    result, problems = {}, []
    for host, facts in facts_by_host.items():
        former = next((name for name in recognised_as(facts, by_address, recorded) if name != names[host]), None)
        result[host] = names[host]
        if former is None:
            continue
        is_under_way = recorded.get(names[host], {}).get("address") == recorded[former]["address"]
        if former not in hosts_by_name and (names[host] not in recorded or is_under_way):
            result[host] = former
        elif facts["running_jobs"]:
            problems.append(
                f"{host}: it runs jobs as the node {former}, and cannot take the place of {names[host]}. List each "
                "machine once, under the name that it had."
            )
    return result, problems


def renames(current: Mapping[str, str], recorded: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, str]]:
    """The hosts that the inventory calls otherwise than their records do."""
    return {
        host: {"name": name, "new_name": new_name}
        for host, name in current.items()
        if name in recorded
        if (new_name := name_from_inventory(host) or name) != name or recorded[name]["inventory_name"] != host
    }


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
