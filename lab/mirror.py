"""The hosts' only supplier: a Debian package cache, and a web server in place of SchedMD, MPICH and NVIDIA."""

import filecmp
import hashlib
import shutil
from pathlib import Path

from . import cuda_mirror, images, machine, sites, sources
from .commands import CONTAINER_LABEL, PREFIX, podman, run, say
from .paths import BUILDS, LAB, MIRROR_FILES, NVML_HEADERS

PROXY_PORT = 3142
FILES_PORT = 3143
PACKAGE_VOLUME = f"{PREFIX}-packages"
REPACK_ARGUMENTS = {
    sources.OWN["slurm"].name: ("trixie", "slurm-wlm", f"slurm-{sources.OWN['slurm'].version}", "bzip2"),
    sources.OWN["mpich"].name: ("bookworm", "mpich", f"mpich-{sources.OWN['mpich'].version}", "gzip"),
}


def run_tools(options: list[str], *command: str, image: str = "tools") -> bytes:
    common = (f"--label={CONTAINER_LABEL}", "--network=host", "--security-opt=label=disable", *machine.run_options())
    return podman("run", *common, *options, images.ensure(image), *command)


def fill() -> None:
    MIRROR_FILES.mkdir(parents=True, exist_ok=True)
    for name, arguments in REPACK_ARGUMENTS.items():
        if not (MIRROR_FILES / name).exists():
            say(f"making {name} from Debian's source package")
            partial = MIRROR_FILES / "partial"
            partial.write_bytes(run_tools(["--rm", "--log-driver=none"], "repack-source", *arguments))
            partial.rename(MIRROR_FILES / name)
    for source in sources.chosen().values():
        copy = MIRROR_FILES / source.name
        # Another lab may be reading it.
        if source.given_file and not (copy.exists() and filecmp.cmp(source.given_file, copy, shallow=False)):
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(source.given_file, copy)
    cuda_mirror.ensure()


def build_simulator(target: Path) -> None:
    volumes = [f"--volume={LAB / 'simulator'}:/source:ro", f"--volume={NVML_HEADERS}:/nvml:ro"]
    archive = run_tools(["--rm", "--log-driver=none", *volumes], "sh", "/source/build.sh", "/nvml")
    target.mkdir()
    run("tar", "--extract", "--directory", target, stdin=archive)


def start(address: str) -> None:
    volumes = [f"--volume={MIRROR_FILES}:/srv/files:ro", f"--volume={PACKAGE_VOLUME}:/var/cache/apt-cacher-ng"]
    arguments = [
        address,
        str(PROXY_PORT),
        str(FILES_PORT),
        *(["any"] if sites.STOCK_IMAGE or sources.USES_DEFAULTS else []),
    ]
    run_tools(["--detach", f"--name={PREFIX}-mirror", *volumes], "serve", *arguments)


def checksum(name: str) -> str:
    return "sha256:" + hashlib.sha256((MIRROR_FILES / name).read_bytes()).hexdigest()


def files_address(address: str) -> str:
    return f"http://{address}:{FILES_PORT}"


def variables(address: str) -> dict[str, str]:
    """All that sets the lab apart from a real site: mirrors, versions and quick compiler options."""
    always = {"build_store_cache": str(BUILDS), "validate_no_kernel_reason": "the lab's GPUs are simulated"}
    if sources.USES_DEFAULTS:
        return {**always, "common_proxy": f"http://{address}:{PROXY_PORT}"}
    files, tarballs = files_address(address), sources.chosen()
    return {
        **always,
        "cuda_mirror": f"{files}/cuda",
        "cuda_components": "minimal",
        "slurm_build_version": tarballs["slurm"].version,
        "slurm_build_source": f"{files}/{tarballs['slurm'].name}",
        "slurm_build_checksum": checksum(tarballs["slurm"].name),
        "slurm_build_cflags": "-O0 -g0",
        "mpich_version": tarballs["mpich"].version,
        "mpich_source": f"{files}/{tarballs['mpich'].name}",
        "mpich_checksum": checksum(tarballs["mpich"].name),
        "mpich_device": "ch3",
        "mpich_configure_args": ("--enable-fast=O0 FFLAGS=-fallow-argument-mismatch FCFLAGS=-fallow-argument-mismatch"),
    }
