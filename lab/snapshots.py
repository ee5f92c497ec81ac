"""Keeps the disks of a built cluster, so that a scenario need not build it again. site.yml brings it up to date."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from . import images, sources
from .commands import LABEL, podman, say
from .paths import LAB, SNAPSHOTS
from .sites import Host

# A first run is then a part of every scenario.
ARE_OFF = bool(os.environ.get("LAB_FRESH"))


@dataclass(frozen=True)
class Snapshot:
    key: str

    @classmethod
    def of(cls, site: str, hosts: list[Host], subnet: str) -> "Snapshot":
        """The records hold the addresses, and Slurm cannot go back to an older release."""
        recipes = sorted([*LAB.glob("*.sh"), LAB / "gpus.yml", *(LAB / "simulator").iterdir()])
        inputs = repr(
            [hosts, subnet, sources.chosen(), sources.USES_DEFAULTS, [images.ensure(host.image) for host in hosts]]
        )
        digest = hashlib.sha256(inputs.encode() + b"".join(path.read_bytes() for path in recipes))
        return cls(f"{site}-{digest.hexdigest()[:12]}")

    @property
    def folder(self) -> Path:
        return SNAPSHOTS / self.key

    def image(self, host: str) -> str:
        return f"localhost/{LABEL}-snapshot:{self.key}-{host}"

    def exists(self) -> bool:
        listing = self.folder / "hosts.json"
        return listing.exists() and all(images.exists(self.image(host)) for host in json.loads(listing.read_text()))

    def save(self, containers: Mapping[str, str], volumes: Mapping[str, str]) -> None:
        say(f"keeping the cluster as the snapshot {self.key}")
        self.folder.mkdir(parents=True, exist_ok=True)
        for host, container in containers.items():
            podman("commit", "--pause", container, self.image(host))
        for name, volume in volumes.items():
            (self.folder / f"{name}.tar").write_bytes(podman("volume", "export", volume))
        # Last, so that a snapshot that was cut short does not count.
        (self.folder / "hosts.json").write_text(json.dumps(list(containers)))

    def restore_volumes(self, volumes: Mapping[str, str]) -> None:
        for name, volume in volumes.items():
            podman("volume", "import", volume, "-", stdin=(self.folder / f"{name}.tar").read_bytes())
