"""Asks what is at the far end of a port's cable."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from .._base.record_types import Port
from .._base.runner import attempt, is_installed
from .._slurm_conf.cabling import plain

ANSWER_SECONDS = 5


def query(port: Port, attribute: str) -> dict[str, str]:
    """By a directed route of one hop, which needs no subnet manager and troubles no other switch."""
    command = ["smpquery", "-C", port["adapter"], "-P", str(port["port"]), "-D", attribute, f"0,{port['port']}"]
    return dict(re.findall(r"^([\w ]+):\.*(.*)$", attempt(command, timeout=ANSWER_SECONDS).stdout, re.MULTILINE))


def by_infiniband(port: Port) -> Port:
    """Empty where the adapter may not ask, as in most clouds, or is cabled to no switch."""
    if (fields := query(port, "nodeinfo")).get("NodeType") != "Switch":
        return {}
    return {"switch": fields["Guid"].removeprefix("0x"), "switch_port": fields["LocalPort"]}


def switch_name(port: Port) -> str:
    return plain(query(port, "nodedesc").get("Node Description", ""))


def first_value(section: Mapping[str, Any], key: str) -> str:
    return plain(str(section.get(key, [{}])[0].get("value", "")))


def parse_lldp(listing: str) -> dict[str, Port]:
    """By interface. Hosts speak LLDP too, and behind an unmanaged switch a port hears many."""
    heard = defaultdict(list)
    for entry in (each for top in json.loads(listing)["lldp"] for each in top.get("interface", [])):
        chassis, port = entry["chassis"][0], entry["port"][0]
        if any(each["enabled"] and each["type"] in ("Bridge", "Router") for each in chassis.get("capability", [])):
            has_only_address = port["id"][0]["type"] == "mac"
            switch: Port = {
                "switch": first_value(chassis, "id"),
                "switch_name": first_value(chassis, "name"),
                "switch_port": (has_only_address and first_value(port, "descr")) or first_value(port, "id"),
            }
            heard[entry["name"]].append(switch)
    return {name: own[0] for name, own in heard.items() if len({each["switch"] for each in own}) == 1}


def by_lldp() -> dict[str, Port]:
    if not is_installed("lldpctl") or not (result := attempt(["lldpctl", "-f", "json0"], timeout=ANSWER_SECONDS)).ok:
        return {}
    return parse_lldp(result.stdout)
