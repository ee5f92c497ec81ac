"""Which of NVIDIA's NCCL archives a host gets, and from where."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...module_utils._base.errors import ClusterError
from ...module_utils._base.fact_types import HostFacts
from . import build_inputs, source_checks

Settings = Mapping[str, Any]
MIRROR = "https://developer.download.nvidia.com/compute/redist/nccl"
CHECKSUMS = {
    "nccl_2.28.9-1+cuda13.0_x86_64.txz": "1aed015c07114ddf04ed997cbc87f1d0680b6c91d22b03c9a678aaa9f6c9054d",
    "nccl_2.28.9-1+cuda13.0_aarch64.txz": "2c84dcee747a552ba1f858e7dba66f2b0b7a93f49c12772f29cbc49ead26ca9c",
}
FIRST_DRIVER_FOR_CUDA_13 = 580


def download(architecture: str, settings: Settings) -> dict[str, str]:
    source_checks.require(settings, "nccl_version", r"\d+\.\d+\.\d+", "a full version, such as 2.28.9")
    source_checks.require(settings, "nccl_cuda", r"\d+\.\d+", 'a release in quotes, such as "12.9"')
    name = f"nccl_{settings['nccl_version']}-1+cuda{settings['nccl_cuda']}_{architecture}.txz"
    checksum = build_inputs.bare_checksum(settings["nccl_checksum"] or CHECKSUMS.get(name, ""))
    if not build_inputs.is_checksum(checksum):
        raise ClusterError(f"{name} needs its SHA-256, 64 hex digits, in nccl_checksum.")
    address = settings["nccl_source"] or f"{MIRROR}/v{settings['nccl_version']}/{name}"
    return {"name": f"nccl/{name}", "address": address, "checksum": checksum}


def archive(facts: HostFacts, settings: Settings) -> dict[str, str]:
    found = download(facts["os"]["architecture"], settings)
    branch = int((facts["driver"]["version"] or "0").partition(".")[0])
    if 0 < branch < FIRST_DRIVER_FOR_CUDA_13 and float(settings["nccl_cuda"]) >= 13:
        raise ClusterError(
            f'NCCL for CUDA {settings["nccl_cuda"]} does not run on driver {branch}. Set nccl_cuda to "12.9", and '
            "nccl_checksum to that archive's."
        )
    return {**found, "address": source_checks.resolve(found["address"], settings["common_bundle"], found["name"])}


def check(facts: HostFacts, settings: Settings) -> None:
    found = archive(facts, settings)
    source_checks.check_file(settings, "nccl_source", found["name"], found["checksum"], "nccl_checksum")
