"""The module nccl_archive: install NCCL from NVIDIA's archive."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any

from .._base import downloads
from . import nvidia_redist

OPTIONS: dict[str, Any] = {
    "source": {"type": "str", "required": True},
    "checksum": {"type": "str", "required": True},
    "dest": {"type": "path", "required": True},
}


def apply(module: Any) -> dict[str, Any]:
    options = module.params
    library = nvidia_redist.Toolkit(Path(options["dest"]), options["checksum"], "nccl")
    is_due = not library.is_complete() or bool(library.closed_folders())
    if is_due and not module.check_mode:
        library.prefix.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=library.prefix.parent, prefix=".gpuhpc-") as folder:
            archive = {"relative_path": options["source"], "sha256": options["checksum"]}
            library.install([archive], lambda source: downloads.download(source, Path(folder, "download")))
        for closed in library.closed_folders():
            closed.chmod(0o755)
    return {"changed": is_due}
