"""The air-gap bundle: a folder of downloads, with their checksums in the form that `sha256sum --check` reads."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._base import digests, downloads
from .._base.file_set import FileSet
from .._base.formats import Format
from . import nvidia_redist

FORMAT = Format("bundle's description", (), "That is no finished bundle. Make one with playbooks/bundle.yml.")
DESCRIPTION = "bundle.json"
CHECKSUMS = "SHA256SUMS"
TARBALLS = {"slurm_build": "slurm/slurm-{}.tar.bz2", "mpich": "mpich/mpich-{}.tar.gz"}


def folder_of(components: str) -> str:
    return "driver" if components == "fabricmanager" else "cuda"


def checksums(root: Path) -> dict[str, str]:
    lines = (root / CHECKSUMS).read_text().splitlines() if (root / CHECKSUMS).exists() else []
    return {name: digest for digest, _spaces, name in (line.partition("  ") for line in lines)}


class Bundle:
    """Adds to what is there, so that one bundle can serve several inventories."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.listed = {name: digest for name, digest in checksums(root).items() if (root / name).is_file()}
        self.downloaded: list[str] = []

    def add_file(self, name: str, address: str, checksum: str | None) -> Path:
        path = self.root / name
        expected = checksum or self.listed.get(name)
        if not path.exists() or digests.sha256(path) != expected:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_name(f".{path.name}.partial")
            try:
                downloads.download(address, partial)
                if checksum:
                    digests.verify(partial, checksum, address)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
            self.downloaded.append(name)
        self.listed[name] = checksum or digests.sha256(path)
        return path

    def add_archives(self, request: Mapping[str, Any]) -> None:
        top, mirror = folder_of(request["components"]), request["mirror"].rstrip("/")
        name = nvidia_redist.manifest_name(request["version"])
        path = self.add_file(f"{top}/{name}", f"{mirror}/{name}", request["manifest_checksum"])
        manifest = nvidia_redist.read_manifest(path, f"{mirror}/{name}", None)
        for archive in nvidia_redist.select_archives(manifest, request["components"], request["architecture"]):
            self.add_file(
                f"{top}/{archive['relative_path']}", f"{mirror}/{archive['relative_path']}", archive["sha256"]
            )

    def finish(self) -> bool:
        """Returns whether the lists changed."""
        listing = "".join(f"{digest}  {name}\n" for name, digest in sorted(self.listed.items()))
        files = FileSet(
            {self.root / CHECKSUMS: listing, self.root / DESCRIPTION: json.dumps({"format": FORMAT.version}) + "\n"}
        )
        files.install()
        return bool(files.after)
