"""The shapes of the records on the controller."""

from __future__ import annotations

from typing import Any, TypedDict


class Port(TypedDict, total=False):
    """A network port that has been seen up."""

    # An RDMA adapter and its port, or else an interface and 0.
    adapter: str
    port: int
    is_infiniband: bool
    # Of an InfiniBand port, in 16 hex digits.
    guid: str
    # The most that it has had.
    gbps: int
    # Whether it carries the jobs' traffic.
    is_rail: bool
    # The far end of its cable, where that is known. The first is a GUID, or LLDP's chassis id.
    switch: str
    switch_name: str
    switch_port: str
    # A few of the switches above that one.
    uplinks: list[str]


class Found(TypedDict, total=False):
    """A node's hardware. Empty for a host that runs no jobs; a preview knows only a part."""

    # The numbers of `slurmd -C`, by Slurm's keys.
    geometry: dict[str, int]
    # Counts by the type that slurmd detects.
    detected_gpus: dict[str, int]
    gpus: list[dict[str, Any]]
    pci_gpus: list[str]
    driver_version: str | None
    accepted_unusable_gpus: int
    infiniband: bool
    has_nvswitch: bool
    sockets: dict[str, Any]
    mig_layout: str
    nvlink: dict[str, Any]
    # The most lanes that each GPU has had; 0 where NVML tells none.
    pcie_widths: list[int]
    scratch_mb: int
    ports: list[Port]
    # NVML's cluster UUID and clique id.
    nvlink_domain: str


class Wanted(TypedDict, total=False):
    """What the inventory says of a host."""

    login: bool
    cuda_release: str | None
    groups: list[str]
    node_conf: dict[str, Any]
    gpu_aliases: dict[str, str]
    gpu_shards: int
    mig_strategy: str
    reserved_memory_mb: int | None
    private_shm: bool


class LaterHostKeys(TypedDict, total=False):
    full_name: str


class HostRecord(LaterHostKeys):
    # In Slurm.
    name: str
    inventory_name: str
    hostname: str
    address: str
    network: str
    in_dns: bool
    found: Found
    wanted: Wanted


class Controller(TypedDict):
    hostname: str
    address: str


class BackupController(Controller):
    # On the storage that both controllers mount.
    folder: str


class LaterClusterKeys(TypedDict, total=False):
    backup_controller: BackupController | None
    # Raised by a restore.
    first_job_id: int
    # The variables slurm_topology and imex_enabled.
    topology: str
    wants_imex: bool
    # Whether the scheduling follows the fabric.
    follows_fabric: bool
    # By NVLink domain, the addresses that its IMEX daemons have.
    imex_peers: dict[str, list[str]]


class ClusterRecord(LaterClusterKeys):
    controller: Controller
    # The rendered templates, by file name.
    base_files: dict[str, str]
    slurm_conf: dict[str, Any]
    cgroup_conf: dict[str, Any]
    partitions: dict[str, Any]
    extra_files: dict[str, str]
