"""Lists every file that the roles would download for a host, from its variables alone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...module_utils._base.errors import ClusterError
from ...module_utils._nvidia import bundle
from .._gpu_stack import cuda_choice
from . import build_inputs, source_checks

Settings = Mapping[str, Any]
# No host is asked, so `auto` gets the releases that GPUs in our table may be given.
LIKELY_RELEASES = cuda_choice.AUTOMATIC_RELEASES[:2]


def compiles(settings: Settings, role: str) -> bool:
    return bool(settings[f"{role}_enabled"] and not settings.get(f"{role}_prebuilt_dir"))


def checked(download: Mapping[str, str]) -> dict[str, str]:
    checksum = build_inputs.bare_checksum(download["checksum"])
    if not build_inputs.is_checksum(checksum):
        raise ClusterError(f"{download['name']} needs its SHA-256, 64 hex digits, in {download['checksum_variable']}.")
    if not re.fullmatch(r"\w[\w.+-]*(/\w[\w.+-]*)*", download["name"]):
        raise ClusterError(f"A bundle cannot hold a file named {download['name']!r:.80}. Correct its version.")
    return {"name": download["name"], "address": download["address"], "checksum": checksum}


def archives(settings: Settings) -> Iterator[dict[str, Any]]:
    defaults = LIKELY_RELEASES if settings["cuda_version"] == "auto" else [settings["cuda_version"]]
    wanted = [(settings["slurm_build_nvml_release"], "nvml")] * compiles(settings, "slurm_build")
    if settings["cuda_enabled"] and settings["cuda_method"] == "archives":
        wanted += [(release, settings["cuda_components"]) for release in (*defaults, *settings["cuda_extra_versions"])]
    if compiles(settings, "mpich") and settings["mpich_cuda"]:
        wanted += [(release, "build") for release in defaults]
    wanted += [(version, "fabricmanager") for version in settings["bundle_fabric_manager_versions"]]
    for version, components in wanted:
        source_checks.require(
            {"A version": version.strip()}, "A version", r"\d+\.\d+(\.\d+)?", "numbers, such as 12.9.1"
        )
        is_cuda = bundle.folder_of(components) == "cuda"
        pinned = settings["cuda_manifest_checksums"].get(version.strip()) if is_cuda else None
        for architecture in settings["bundle_architectures"]:
            yield {
                "version": version.strip(),
                "components": components,
                "architecture": architecture.strip(),
                "mirror": settings["cuda_mirror" if is_cuda else "nvidia_driver_archive_mirror"],
                "manifest_checksum": pinned and build_inputs.bare_checksum(pinned),
            }


def of_all(by_host: Mapping[str, tuple[Settings, list[dict[str, str]]]]) -> dict[str, list[Any]]:
    """Each host has its settings, and the downloads that the roles declare for it."""
    by_name: dict[str, dict[str, str]] = {}
    requests = {}
    for host, (settings, downloads) in by_host.items():
        for file in map(checked, downloads):
            if by_name.setdefault(file["name"], file)["checksum"] != file["checksum"]:
                raise ClusterError(
                    f"{host} wants another {file['name']} than an earlier host, and a bundle holds one. Give all hosts "
                    "one checksum, or give this one its file by a path on the control machine."
                )
        requests.update({tuple(request.values()): request for request in archives(settings)})
    return {"files": list(by_name.values()), "archives": list(requests.values())}
