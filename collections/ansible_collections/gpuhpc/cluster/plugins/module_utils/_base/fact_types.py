"""The shape of what an inspection finds on a host."""

from __future__ import annotations

from typing import Any, TypedDict

from .record_types import BackupController, Controller


class System(TypedDict):
    id: str
    name: str
    # Debian, RedHat or other
    family: str
    codename: str
    # Such as debian13, ubuntu24.04 or el9.
    release: str
    architecture: str
    platform: str


class Kernel(TypedDict):
    release: str
    boot_id: str
    headers: str
    header_packages: list[str]
    current_packages: list[str]
    lookup_error: str | None
    rejects_our_modules: bool


class Driver(TypedDict):
    installed: bool
    version: str | None
    gpus: list[dict[str, Any]]
    error: str | None


class DriverFiles(TypedDict):
    receipt: dict[str, Any] | None
    has_runfile: bool
    fabric_manager_version: str | None


class RecordedHost(TypedDict):
    inventory_name: str
    address: str
    network: str
    pci_gpus: list[str]
    cuda_release: str | None
    driver_version: str | None
    infiniband: bool


class HostFacts(TypedDict):
    # The system
    os: System
    kernel: Kernel
    is_root: bool
    has_systemd: bool
    has_selinux: bool
    runs_ansible: bool
    clock_offset: int
    time_services: list[str]
    unsettled: list[str]
    reboot_reasons: list[str]
    disks: dict[str, dict[str, Any]]

    # Its network
    hostname: str
    full_name: str
    addresses: list[dict[str, Any]]
    firewall: str | None

    # Its GPUs
    pci_gpus: list[str]
    driver: Driver
    driver_files: DriverFiles
    mig: dict[str, Any]
    nvswitch: str | None
    infiniband: bool
    has_rdma: bool
    nouveau_holds_gpu: bool
    has_nvidia_smi: bool
    has_ofed: bool
    has_imex: bool
    has_own_nvidia_repository: bool

    # Its software
    packages: dict[str, str]
    dpkg_was_interrupted: bool
    code_ready_repository: str | None
    cuda_toolkits: dict[str, str]
    linker_cache_is_stale: bool
    profiles: list[str]
    has_modules: bool
    has_site_modules_folder: bool
    # Those of prometheus, alertmanager, node-exporter and dcgm-exporter that are the site's own.
    monitors: list[str]

    # Its users
    login_user: dict[str, Any]
    slurm_account: dict[str, Any]
    system_groups: list[str]
    directory_service: str | None
    has_own_sssd: bool
    local_home: str | None
    has_nfs_home: bool

    # What earlier runs have left
    files: dict[str, str]
    has_scratch: bool
    has_pyxis: bool
    prepares_scratch: bool
    recreates_slices: bool
    refreshes_names: bool
    refreshes_firewall: bool
    has_ssh_rules: bool
    has_accounting: bool
    has_user_record: bool
    tunes_mariadb: bool
    understands_calendar: bool

    # Its place in a cluster
    is_slurm_node: bool
    is_login_host: bool
    slurm_node_name: str | None
    running_jobs: list[str]
    munge_key_mark: str | None
    has_unfinished_rotation: bool
    shared_settings: dict[str, dict[str, Any]]
    foreign_slurm: str | None
    has_slurm_pam: bool
    kept_settings: dict[str, Any]
    takeover: dict[str, Any] | None
    recorded_controller: Controller | None
    recorded_backup: BackupController | None
    lacks_shared_folder: bool
    recorded_hosts: dict[str, RecordedHost]
    known_nodes: list[str]
