"""Which files of Apptainer, Enroot and Pyxis a host gets, and from where. Each may raise ClusterError."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import Any
from urllib.parse import quote

from ...module_utils._base.errors import ClusterError
from .build_inputs import bare_checksum, file_digest, is_checksum
from .source_checks import local_file, resolve

Settings = Mapping[str, Any]
File = dict[str, Any]
APPTAINER_VERSION, ENROOT_VERSION = "1.5.5", "4.2.1"
# The makers publish none. These are what other projects have pinned.
KNOWN_CHECKSUMS = {
    "apptainer_1.5.5_amd64.deb": "25095d3711504b3e8657dbb2e172ef8db9db43c4503d940c9c36b105db8dce77",
    "apptainer_1.5.5-trixie+_amd64.deb": "82a6e5ead21d3e19de522a9e0bbeb59958323e316dc9d019a128b0cc8e99d863",
    "enroot_4.2.1-1_amd64.deb": "5955c51e88df0c5ed538d87abb5264609d4bad55fa8570745ed5d4ec66c8ab91",
    "enroot+caps_4.2.1-1_amd64.deb": "ca22652dcbdd3ebb6e2c68df781ef4301647c79dd7a41ed62899c2fd0f692750",
    "enroot_4.2.1-1_arm64.deb": "267018b335815a6b32a562915de1f3fad579f7c9d6748e98c62e7369b40be421",
    "enroot+caps_4.2.1-1_arm64.deb": "12b811d0c95e879e42e4ac762fa85869a5f3cc9dbb06ab483c01e12e911284a1",
}
VERSIONS = {"apptainer": APPTAINER_VERSION, "enroot": ENROOT_VERSION}
# Later ones have another name for FUSE's library.
BEFORE_TRIXIE = ("debian12", "ubuntu22.04", "ubuntu24.04")
CACHE = "/var/cache/gpuhpc-"


def checksums(role: str, given: Mapping[str, str]) -> dict[str, str]:
    merged = {**KNOWN_CHECKSUMS, **given}
    return {name: bare_checksum(str(text)) for name, text in merged.items() if re.match(rf"{role}[\w.+-]+$", name)}


def download(role: str, name: str, mirror: str, given: Mapping[str, str]) -> dict[str, str]:
    address = f"{mirror.rstrip('/')}/v{VERSIONS[role]}/{quote(name)}"
    if not is_checksum(checksum := checksums(role, given).get(name, "")):
        raise ClusterError(f"{role}_checksums needs the SHA-256 of {address}, as `{name}: 64 hex digits`.")
    return {
        "name": f"{role}/{name}",
        "address": address,
        "checksum": checksum,
        "checksum_variable": f"{role}_checksums",
    }


def downloads(role: str, mirror: str, given: Mapping[str, str], architectures: Collection[str]) -> list[dict[str, str]]:
    """For the bundle, which knows no host's system."""
    names = checksums(role, given)
    chosen = (name for name in names if ("aarch64" if re.search("arm64|aarch64", name) else "x86_64") in architectures)
    return [download(role, name, mirror, given) for name in chosen]


def makers_file(role: str, name: str, path: str, mirror: str, given: Mapping[str, str], bundle: str) -> File:
    found = download(role, name, mirror, given)
    return {"source": resolve(found["address"], bundle, found["name"]), "checksum": found["checksum"], "path": path}


def sites_file(variable: str, source: str, checksum: str, checksum_variable: str, path: str) -> File:
    """One on the control machine needs no checksum."""
    checksum = bare_checksum(checksum)
    digest = checksum if "://" in source else file_digest(local_file(variable, source))
    if not is_checksum(checksum or digest):
        raise ClusterError(f"{checksum_variable} is {checksum!r:.80}. Set it to the SHA-256 of {variable}.")
    if checksum not in ("", digest):
        raise ClusterError(f"{source} has another SHA-256 than {checksum_variable}. Download it again.")
    return {"source": source, "checksum": digest, "path": path}


def apptainer(system: Settings, settings: Settings) -> list[File]:
    """For Debian and Ubuntu."""
    path = f"{CACHE}apptainer.deb"
    if source := settings["apptainer_deb"]:
        return [sites_file("apptainer_deb", source, settings["apptainer_checksum"], "apptainer_checksum", path)]
    if system["architecture"] != "x86_64":
        raise ClusterError(
            "Apptainer's makers have no .deb for Arm. Add a repository that has it, or set apptainer_deb."
        )
    name = f"apptainer_{APPTAINER_VERSION}{'' if system['release'] in BEFORE_TRIXIE else '-trixie+'}_amd64.deb"
    sources = (settings[key] for key in ("apptainer_mirror", "apptainer_checksums", "common_bundle"))
    return [makers_file("apptainer", name, path, *sources)]


def enroot(system: Settings, settings: Settings) -> list[File]:
    """Without the second, users cannot import images."""
    if system["family"] == "RedHat":
        ending, kind = f"-{ENROOT_VERSION}-1.el8.{system['architecture']}", "rpm"
    else:
        ending, kind = f"_{ENROOT_VERSION}-1_{'arm64' if system['architecture'] == 'aarch64' else 'amd64'}", "deb"
    sources = [settings[key] for key in ("enroot_mirror", "enroot_checksums", "common_bundle")]
    return [
        makers_file("enroot", f"{package}{ending}.{kind}", f"{CACHE}{package}.{kind}", *sources)
        for package in ("enroot", "enroot+caps")
    ]


def pyxis(settings: Settings) -> list[File]:
    source, checksum = settings["enroot_pyxis_package"], settings["enroot_pyxis_checksum"]
    file = sites_file("enroot_pyxis_package", source, checksum, "enroot_pyxis_checksum", f"{CACHE}pyxis")
    return [{**file, "install": False}]
