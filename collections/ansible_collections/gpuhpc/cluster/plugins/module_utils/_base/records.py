"""The cluster's memory: one JSON record per host and one for the cluster, on the Slurm controller."""

from __future__ import annotations

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import ClusterError

FORMAT = 1
Record = dict[str, Any]
NODE_FIELDS = {"name", "inventory_name", "hostname", "address", "network", "in_dns", "found", "wanted"}
CLUSTER_FIELDS = {"controller", "base_files", "slurm_conf", "cgroup_conf", "partitions", "extra_files"}
RECORD_AGAIN = "Restore it from a backup, or delete it and run site.yml on that host."


def serialize(record: Record) -> str:
    return json.dumps({**record, "format": FORMAT}, indent=2) + "\n"


def read_record(path: Path, fields: set[str], fix: str = RECORD_AGAIN) -> Record:
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ClusterError(f"The record {path} is unreadable ({error}). {fix}") from None
    if isinstance(record, dict) and record.get("format", FORMAT) != FORMAT:
        raise ClusterError(f"The record {path} has format {record['format']}. Use the newer collection that wrote it.")
    if not isinstance(record, dict) or not fields <= record.keys():
        raise ClusterError(f"The record {path} is incomplete. {fix}")
    return {key: value for key, value in record.items() if key != "format"}


class RecordStore:
    def __init__(self, folder: Path = Path("/var/lib/gpuhpc/records")) -> None:
        self.folder = folder
        self.cluster_path = folder / "cluster.json"
        # Exists while the files on disk may be ahead of what slurmctld has loaded.
        self.reload_marker = folder / "reload-needed"

    def node_path(self, name: str) -> Path:
        return self.folder / "nodes" / f"{name}.json"

    def read_cluster(self) -> Record | None:
        return read_record(self.cluster_path, CLUSTER_FIELDS) if self.cluster_path.exists() else None

    def read_nodes(self) -> dict[str, Record]:
        return {path.stem: read_record(path, NODE_FIELDS) for path in sorted(self.folder.glob("nodes/*.json"))}

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / "lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
