"""Reads a host's network ports from sysfs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .._base.record_types import Port

SYS = Path("/sys")
ERROR_COUNTERS = (
    *("symbol_error", "port_rcv_errors", "link_error_recovery"),
    *("local_link_integrity_errors", "excessive_buffer_overrun_errors"),
)


class Look(NamedTuple):
    port: Port
    has_link: bool
    # An InfiniBand port is active only once a subnet manager has set it up.
    is_active: bool
    # Empty for InfiniBand.
    interface: str
    # The adapter's folder in the tree of devices.
    device: Path
    # The folder with its counters.
    folder: Path


def text(path: Path) -> str:
    """Empty where a driver has no such attribute, or refuses to read it, as for a port that is down."""
    with suppress(OSError):
        return path.read_text(errors="replace").strip()
    return ""


def number(path: Path) -> int:
    return int(digits[0]) if (digits := re.match(r"\d+", text(path))) else 0


def manages_nvswitch(adapter: Path) -> bool:
    return "SW_MNG" in text(adapter / "device/vpd")


def is_azures_accelerator(interface: Path) -> bool:
    """Azure takes that adapter away now and then, and the traffic goes on without it."""
    return (interface / "master/device/driver").resolve().name == "hv_netvsc"


def rdma_ports(sys: Path = SYS) -> Iterator[Look]:
    for adapter in sorted(sys.glob("class/infiniband/*")):
        for folder in sorted(adapter.glob("ports/*")):
            layer = text(folder / "link_layer")
            interface = text(folder / "gid_attrs/ndevs/0") if layer == "Ethernet" else ""
            if layer not in ("InfiniBand", "Ethernet") or is_azures_accelerator(sys / "class/net" / interface):
                continue
            port: Port = {"adapter": adapter.name, "port": int(folder.name), "is_infiniband": layer == "InfiniBand"}
            port["gbps"] = number(folder / "rate")
            if port["is_infiniband"]:
                port["guid"] = text(folder / "gids/0").replace(":", "")[-16:]
            states = (text(folder / "phys_state").endswith("LinkUp"), "ACTIVE" in text(folder / "state"))
            counters = sys / "class/net" / interface if interface else folder / "counters"
            yield Look(port, *states, interface, (adapter / "device").resolve(), counters)


def ethernet_port(interface: str, sys: Path = SYS) -> Look:
    folder = sys / "class/net" / interface
    port: Port = {"adapter": interface, "port": 0, "is_infiniband": False, "gbps": number(folder / "speed") // 1000}
    has_link = text(folder / "carrier") == "1"
    return Look(port, has_link, has_link, interface, (folder / "device").resolve(), folder)


def beneath(interface: str, sys: Path = SYS) -> list[str]:
    """The interfaces that carry a bond, a bridge or a VLAN, or else the interface itself."""
    lower = [link.name.removeprefix("lower_") for link in sorted((sys / "class/net" / interface).glob("lower_*"))]
    return [name for each in lower for name in beneath(each, sys)] or [interface]


def counts(look: Look) -> tuple[int, int]:
    """How often the link has gone down, and its errors."""
    if look.interface:
        return number(look.folder / "carrier_down_count"), number(look.folder / "statistics/rx_crc_errors")
    return number(look.folder / "link_downed"), sum(number(look.folder / name) for name in ERROR_COUNTERS)
