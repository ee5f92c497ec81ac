"""The module nvidia_archives: install a CUDA toolkit or Fabric Manager from NVIDIA's redistributable archives."""

from __future__ import annotations

import os
import platform
import tempfile
from pathlib import Path
from typing import Any

from .._base import downloads
from . import nvidia_redist

OPTIONS: dict[str, Any] = {
    "version": {"type": "str", "required": True},
    "components": {"type": "str", "choices": list(nvidia_redist.COMPONENT_SETS), "default": "full"},
    "dest": {"type": "path", "required": True},
    "link": {"type": "path"},
    "mirror": {"type": "str", "required": True},
    "manifest_checksum": {"type": "str"},
    "bundle": {"type": "str"},
}


def install(options: dict[str, Any], toolkit: nvidia_redist.Toolkit) -> None:
    # Beside the result, where preflight has counted the space.
    toolkit.prefix.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=toolkit.prefix.parent, prefix=".gpuhpc-") as folder:

        def fetch(name: str) -> Path:
            return downloads.download(f"{options['mirror'].rstrip('/')}/{name}", Path(folder, "download"))

        name = nvidia_redist.manifest_name(options["version"])
        manifest = nvidia_redist.read_manifest(fetch(name), name, options["manifest_checksum"])
        toolkit.install(nvidia_redist.select_archives(manifest, options["components"], platform.machine()), fetch)


def apply(module: Any) -> dict[str, Any]:
    options = module.params
    toolkit = nvidia_redist.Toolkit(Path(options["dest"]), options["version"], options["components"])
    steps = []
    if not toolkit.is_foreign() and not toolkit.is_complete():
        steps.append(f"install {options['version']} ({options['components']}) in {toolkit.prefix}")
        if not module.check_mode:
            install(options, toolkit)
    for folder in toolkit.closed_folders():
        steps.append(f"open {folder} to users")
        if not module.check_mode:
            folder.chmod(0o755)
    if options["link"] and not os.path.lexists(options["link"]):
        steps.append(f"link {options['link']} to {toolkit.prefix}")
        if not module.check_mode:
            Path(options["link"]).symlink_to(toolkit.prefix)
    found = {"kept_foreign": toolkit.is_foreign(), "architecture": platform.machine()}
    return {"changed": bool(steps), **found, "diff": {"prepared": "\n".join(steps)}}
