"""The cluster's memory: one JSON record per host and one for the cluster, on the Slurm controller."""

from __future__ import annotations

from contextlib import AbstractContextManager
from pathlib import Path
from typing import cast

from . import locks
from .errors import ClusterError
from .formats import Format
from .record_types import ClusterRecord, HostRecord

HOST_FORMAT = Format(
    "record",
    ("name", "inventory_name", "hostname", "address", "network", "in_dns", "found", "wanted"),
    "Restore it from a backup, or delete it and run site.yml on that host.",
)
CLUSTER_FORMAT = Format(
    "record",
    ("controller", "base_files", "slurm_conf", "cgroup_conf", "partitions", "extra_files"),
    "Restore it from a backup, or delete it and run site.yml on the controller.",
)


class RecordStore:
    def __init__(self, folder: Path = Path("/var/lib/gpuhpc/records")) -> None:
        self.folder = folder
        self.cluster_path = folder / "cluster.json"
        # Exists while the files on disk may be ahead of what slurmctld has loaded, and holds that slurm.conf.
        self.reload_marker = folder / "reload-needed"

    def node_path(self, name: str) -> Path:
        return self.folder / "nodes" / f"{name}.json"

    def read_cluster(self) -> ClusterRecord | None:
        return cast(ClusterRecord, CLUSTER_FORMAT.read(self.cluster_path)) if self.cluster_path.exists() else None

    def require_cluster(self) -> ClusterRecord:
        if not (cluster := self.read_cluster()):
            raise ClusterError("The controller is not set up yet. Run site.yml first.")
        return cluster

    def read_nodes(self) -> dict[str, HostRecord]:
        return {
            path.stem: cast(HostRecord, HOST_FORMAT.read(path)) for path in sorted(self.folder.glob("nodes/*.json"))
        }

    def locked(self) -> AbstractContextManager[None]:
        return locks.holding(self.folder / "lock")
