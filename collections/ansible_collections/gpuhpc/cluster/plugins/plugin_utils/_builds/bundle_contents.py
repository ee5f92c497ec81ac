"""Lists every file that the roles would download for a host, from its variables alone."""

from __future__ import annotations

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


def files(settings: Settings) -> Iterator[dict[str, str]]:
    for role, pattern in bundle.TARBALLS.items():
        version = settings[f"{role}_version"]
        address = settings[f"{role}_source"] or settings[f"{role}_default_source"].replace(
            f"{{{{ {role}_version }}}}", version
        )
        if compiles(settings, role) and "://" in address:
            yield {
                "name": pattern.format(version),
                "address": address,
                "checksum": source_checks.tarball_checksum(settings, role),
            }
    if settings["nvidia_driver_enabled"] and "://" in (address := settings["nvidia_driver_runfile"]):
        yield {
            "name": source_checks.runfile_in_bundle(address),
            "address": address,
            "checksum": source_checks.runfile_checksum(settings),
        }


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


def of_all(settings_by_host: Mapping[str, Settings]) -> dict[str, list[Any]]:
    by_name: dict[str, dict[str, str]] = {}
    requests = {}
    for host, settings in settings_by_host.items():
        for file in files(settings):
            if by_name.setdefault(file["name"], file)["checksum"] != file["checksum"]:
                raise ClusterError(
                    f"{host} wants another {file['name']} than an earlier host, and a bundle holds one. Give all hosts "
                    "one checksum, or give this one its file by a path on the control machine."
                )
        requests.update({tuple(request.values()): request for request in archives(settings)})
    return {"files": list(by_name.values()), "archives": list(requests.values())}
