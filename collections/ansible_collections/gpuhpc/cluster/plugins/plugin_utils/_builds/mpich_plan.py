"""How MPICH is built for a host: its device, its UCX and libfabric, and the packages that those need."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...module_utils._base.fact_types import HostFacts
from . import build_inputs

Settings = Mapping[str, Any]
# Raise this when a change to the build script changes the result.
RECIPE_VERSION = 1
# MPICH 5 would prefer `sockets`, which is slow and ignores the port range, and MPICH 4 `udp`, which no firewall of ours
# passes. The others claim plain Ethernet, or need libraries that only the builder may have.
UNWANTED_PROVIDERS = ("sockets", "udp", "psm2", "psm3", "opx", "usnic", "ucx")


@dataclass(frozen=True)
class Plan:
    name: str
    device: str
    # Empty, embedded or a prefix.
    ucx: str
    libfabric_options: list[str]
    # For FI_PROVIDER. Empty where the device names its provider, which is then the site's choice.
    excluded_providers: str
    cuda_release: str | None
    cuda_architectures: str
    run_packages: list[str]
    build_packages: list[str]


def choose_device(device: str, fleet: Mapping[str, Any]) -> str:
    if device != "auto":
        return device
    return "ch4:ucx" if fleet["has_infiniband"] else "ch4:ofi"


def choose_ucx(device: str, settings: Settings, has_ofed: bool) -> str:
    if "ucx" not in device:
        return ""
    if settings["ucx"] != "auto":
        return str(settings["ucx"])
    # The distributions build UCX without CUDA, and MPICH would hand it GPU memory.
    return "embedded" if settings["cuda"] and not has_ofed else "/usr"


def ucx_supplier(ucx: str, has_ofed: bool) -> str:
    """Whose packages UCX needs. Nothing of the distribution's goes over a site's OFED."""
    if ucx == "/usr":
        return "ofed" if has_ofed else "distribution"
    return "embedded" if ucx == "embedded" and not has_ofed else "nobody"


def libfabric_options(device: str, has_cuda: bool) -> list[str]:
    options = []
    if device == "ch4:ofi":
        options += ["--with-libfabric=embedded", *(f"--disable-{name}" for name in UNWANTED_PROVIDERS)]
    if "ofi" in device and has_cuda:
        options.append("--enable-cuda-dlopen")
    return options


def decide(facts: HostFacts, settings: Settings, fleet: Mapping[str, Any], names: Mapping[str, Any]) -> Plan:
    """Plans the build for one host. `names` has the packages of the host's family."""
    device = choose_device(settings["device"], fleet)
    ucx = choose_ucx(device, settings, facts["has_ofed"])
    supplier, libfabric = ucx_supplier(ucx, facts["has_ofed"]), libfabric_options(device, settings["cuda"])
    release = fleet["cuda_release"] if settings["cuda_version"] == "auto" else settings["cuda_version"]
    chosen = settings["cuda_architectures"]
    architectures = ",".join(map(str, fleet["capabilities"] if chosen == ["auto"] else chosen))

    inputs = [
        RECIPE_VERSION,
        build_inputs.bare_checksum(settings["checksum"]),
        settings["prefix"],
        device,
        settings["configure_args"],
    ]
    extras = [supplier, settings["pmi"]]
    if settings["cuda"]:
        inputs += [release, architectures]
        extras.append("cuda")
    if ucx:
        inputs += ["ucx", ucx, supplier]
    if settings["pmi"] == "pmix":
        inputs.append("pmix")
    if device == "ch4:ofi" and not facts["has_ofed"]:
        extras.append("libfabric")
    sets = [names, *(names[extra] for extra in extras if extra in names)]
    key = build_inputs.build_key([*inputs, *libfabric], [])
    return Plan(
        name=f"mpich-{settings['version']}-{key}-{facts['os']['platform']}",
        device=device,
        ucx=ucx,
        libfabric_options=libfabric,
        excluded_providers="^" + ",".join(UNWANTED_PROVIDERS) if device == "ch4:ofi" else "",
        cuda_release=release,
        cuda_architectures=architectures if settings["cuda"] else "",
        run_packages=[name for each in sets for name in each["run"]],
        build_packages=[name for each in sets for name in each["build"]],
    )
