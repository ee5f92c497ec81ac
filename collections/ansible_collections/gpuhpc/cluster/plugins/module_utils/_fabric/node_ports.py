"""A node's ports now, beside those on record."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from .._base.record_types import Port
from .._slurm import host_slurm
from .._slurm_conf import cabling, fabric_manifest, node_manifest
from . import adapters, neighbours, rails
from .adapters import Look


class Ports(NamedTuple):
    # Those that are up. An InfiniBand port gets its switch from the fabric's map.
    for_record: list[Port]
    # The RDMA ports for jobs, with those that are down at the moment.
    rails: list[Look]


def recorded() -> list[Port]:
    name = host_slurm.node_name()
    return fabric_manifest.ports_of(node_manifest.read() or "", name) if name else []


def in_use(on_record: Sequence[Port], sys: Path = adapters.SYS) -> list[Look]:
    """A port that has never been up is a spare. One that manages NVLink switches carries no traffic."""
    return [
        look
        for look in adapters.rdma_ports(sys)
        if (look.has_link or cabling.counterpart(look.port, on_record))
        and not adapters.manages_nvswitch(sys / "class/infiniband" / look.port["adapter"])
    ]


def read(gpus: Sequence[Path], interface: str, on_record: Sequence[Port], sys: Path = adapters.SYS) -> Ports:
    """`interface` has the node's address in the cluster, and is its rail if it has no RDMA."""
    looks, switches = in_use(on_record, sys), neighbours.by_lldp()
    chosen = rdma = rails.among(looks, gpus)
    if not looks:
        names = adapters.beneath(interface, sys) if interface and switches else []
        chosen = looks = [adapters.ethernet_port(name, sys) for name in names if name in switches]
    ports: list[Port] = [
        {**look.port, "is_rail": look in chosen, **switches.get(look.interface, {})} for look in looks if look.has_link
    ]
    return Ports(ports, rdma)


def paired(on_record: Sequence[Port], sys: Path = adapters.SYS) -> Iterator[tuple[Port, Look | None]]:
    """Each recorded port, with its state now."""
    looks = list(adapters.rdma_ports(sys)) if on_record else []
    for port in on_record:
        if port["port"]:
            now = cabling.counterpart(port, [look.port for look in looks])
            yield port, next((look for look in looks if look.port is now), None)
        else:
            yield port, adapters.ethernet_port(port["adapter"], sys)


def moved_cables(on_record: Sequence[Port]) -> Iterator[str]:
    switches = neighbours.by_lldp() if on_record else {}
    for port, look in paired(on_record):
        if look and look.has_link and "switch" in port:
            far_end = switches.get(look.interface, {}) if look.interface else neighbours.by_infiniband(look.port)
            if cabling.has_moved(port, far_end):
                far_end.setdefault("switch_name", "" if look.interface else neighbours.switch_name(look.port))
                yield from cabling.moves([port], [{**look.port, **far_end}])
