"""Preflight checks of where downloads come from: checksums, local files and the bundle. Each raises ClusterError."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import ClusterError
from ...module_utils._nvidia import bundle
from .._gpu_stack import driver_choice
from . import build_inputs

Settings = Mapping[str, Any]
PLAIN_PATH = r"(/[\w.+-]+)+/?"


def require(settings: Settings, name: str, pattern: str, expected: str) -> None:
    if not re.fullmatch(pattern, str(settings[name])):
        raise ClusterError(f"{name} is {settings[name]!r:.80}. Set it to {expected}.")


def require_each(settings: Settings, name: str, pattern: str, expected: str) -> None:
    for item in settings[name]:
        require({name: item.strip()}, name, pattern, expected)


def require_percent(settings: Settings, name: str) -> None:
    require(settings, name, r"\d\d?|100", "a number up to 100")


def require_own_port(settings: Settings, name: str, taken: list[int]) -> None:
    """`taken` has all ports of the host, this one too."""
    if settings[name] not in range(1024, 60000) or taken.count(settings[name]) > 1:
        raise ClusterError(f"{name} is {settings[name]}. Set it to a port of its own, from 1024 to 59999.")


def local_file(variable: str, path: str) -> Path:
    if not (file := Path(path).expanduser()).is_file():
        raise ClusterError(f"{variable} names {path}, which is no file on the control machine. Give its full path.")
    return file


def bundled(folder: str, name: str) -> Path:
    root = Path(folder).expanduser().resolve()
    if not (root / bundle.DESCRIPTION).is_file():
        raise ClusterError(f"common_bundle ({folder}) is no finished bundle. Make one with playbooks/bundle.yml.")
    bundle.FORMAT.read(root / bundle.DESCRIPTION)
    if not (root / name).is_file():
        raise ClusterError(f"The bundle {folder} lacks {name}. Run playbooks/bundle.yml again with this inventory.")
    return root / name


def resolve(source: str, folder: str, name: str) -> str:
    """The bundle's copy in place of an address. A file on the control machine stays as it is."""
    return str(bundled(folder, name)) if folder and "://" in source else source


def check_file(settings: Settings, variable: str, name_in_bundle: str, checksum: str, checksum_variable: str) -> None:
    source = resolve(settings[variable] or "default://", settings["common_bundle"], name_in_bundle)
    if "://" not in source and (digest := build_inputs.file_digest(local_file(variable, source))) != checksum:
        raise ClusterError(
            f"{source} has SHA-256 {digest}, not {checksum}. Use the makers' own file, or correct {checksum_variable}."
        )


def tarball_checksum(settings: Settings, role: str) -> str:
    version = settings[f"{role}_version"]
    checksum = build_inputs.bare_checksum(
        settings[f"{role}_checksum"] or settings[f"{role}_known_checksums"].get(version, "")
    )
    if not build_inputs.is_checksum(checksum):
        raise ClusterError(f"{role}_version {version} needs its tarball's SHA-256, 64 hex digits, in {role}_checksum.")
    return checksum


def check_tarball(settings: Settings, role: str) -> None:
    name = bundle.TARBALLS[role].format(settings[f"{role}_version"])
    check_file(settings, f"{role}_source", name, tarball_checksum(settings, role), f"{role}_checksum")


def runfile_checksum(settings: Settings) -> str:
    checksum = build_inputs.bare_checksum(settings["nvidia_driver_runfile_checksum"])
    if not build_inputs.is_checksum(checksum):
        raise ClusterError("nvidia_driver_runfile needs its SHA-256, 64 hex digits, in nvidia_driver_runfile_checksum.")
    return checksum


def runfile_in_bundle(address: str) -> str:
    return f"driver/{driver_choice.parse_runfile(address)[0]}"


def check_runfile(settings: Settings) -> None:
    name = runfile_in_bundle(settings["nvidia_driver_runfile"])
    check_file(settings, "nvidia_driver_runfile", name, runfile_checksum(settings), "nvidia_driver_runfile_checksum")


def check_bundled_cuda(settings: Settings, releases: list[str]) -> None:
    if settings["common_bundle"] and settings["cuda_method"] == "archives":
        for release in releases:
            bundled(settings["common_bundle"], f"cuda/redistrib_{release}.json")
