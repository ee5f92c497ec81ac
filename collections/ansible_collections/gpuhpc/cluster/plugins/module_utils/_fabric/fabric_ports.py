"""The module fabric_ports: tell whether the fabric must be mapped anew, and what stands in the way of GPUDirect."""

from __future__ import annotations

from typing import Any

from .._base.runner import attempt
from .._gpu import pci
from .._slurm_conf import cabling
from . import adapters, gpu_direct, neighbours, node_ports, rails

OPTIONS: dict[str, Any] = {}


def apply(module: Any) -> dict[str, Any]:
    on_record, gpus = node_ports.recorded(), pci.gpu_folders()
    looks = node_ports.in_use(on_record)
    live = [look.port for look in looks if look.port["is_infiniband"] and look.has_link]
    if live and not module.check_mode and not (adapters.SYS / "class/infiniband_mad").exists():
        attempt(["modprobe", "ib_umad"])
    cabled = [(port, far_end) for port in live if (far_end := neighbours.by_infiniband(port))]
    known = [(cabling.counterpart(port, on_record) or {}, far_end) for port, far_end in cabled]
    return {
        "changed": False,
        "has_work": any("switch" not in old or cabling.has_moved(old, far_end) for old, far_end in known),
        "guids": [port["guid"] for port, _far_end in cabled],
        "obstacles": gpu_direct.obstacles(gpus, rails.among(looks, gpus)) if gpus and looks else [],
    }
