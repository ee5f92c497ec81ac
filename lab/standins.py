"""Stand-ins for NVIDIA's repositories, runfiles and Fabric Manager archives, and MPICH's source made quick to build."""

import hashlib
import shutil
from typing import Any

from . import apptainer_mirror, images, mirror, sources, tools
from .commands import run, say
from .paths import LAB, MIRROR_FILES, NVML_HEADERS

FOLDER = MIRROR_FILES / "standins"
RUNFILE = "NVIDIA-Linux-x86_64-580.178.04-grid-azure.run"
MAKERS_APPTAINER = ("apptainer_1.5.5_amd64.deb", "apptainer_1.5.5-trixie+_amd64.deb")


def make(script: str, *arguments: str) -> bytes:
    folders = {
        LAB / "standins": "/standins",
        LAB / "simulator": "/simulator",
        NVML_HEADERS: "/nvml",
        MIRROR_FILES: "/mirror",
    }
    volumes = [f"--volume={source}:{target}:ro" for source, target in folders.items()]
    return mirror.run_tools(
        ["--rm", "--log-driver=none", *volumes], "bash", f"/standins/{script}", *arguments, image="standins"
    )


def ensure() -> None:
    recipes = sorted([*(LAB / "standins").iterdir(), *(LAB / "simulator").iterdir()])
    digest = hashlib.sha256(images.ensure("standins").encode() + b"".join(path.read_bytes() for path in recipes))
    finished = FOLDER / f"made-from-{digest.hexdigest()[:12]}"
    if not finished.exists():
        say("making the stand-ins for NVIDIA's downloads")
        shutil.rmtree(FOLDER, ignore_errors=True)
        FOLDER.mkdir()
        run("tar", "--extract", "--directory", FOLDER, stdin=make("make-all"))
        finished.touch()


def quick_mpich_variables(files: str) -> dict[str, str]:
    """Kept as long as its recipe stays, because its checksum names the build."""
    if sources.USES_DEFAULTS or sources.chosen()["mpich"].given_file:
        return {}
    recipe = hashlib.sha256((LAB / "standins/quick-mpich").read_bytes()).hexdigest()
    name = f"quick-{recipe[:12]}-{sources.OWN['mpich'].name}"
    if not (MIRROR_FILES / name).exists():
        (MIRROR_FILES / name).write_bytes(make("quick-mpich"))
    return {"mpich_source": f"{files}/{name}", "mpich_checksum": mirror.checksum(name)}


def container_variables(files: str) -> dict[str, Any]:
    """Apptainer and Enroot under their makers' names. Beside this Slurm's Pyxis lies one for 23.11."""
    series = ".".join(sources.chosen()["slurm"].version.split(".")[:2])
    folder, pyxis = FOLDER / "v4.2.1", f"nvslurm-plugin-pyxis_{series}_amd64.deb"
    if not (folder / pyxis).exists():
        folder.mkdir(exist_ok=True)
        run("tar", "--extract", "--skip-old-files", "--directory", folder, stdin=make("containers", "23.11", series))
    checksum = apptainer_mirror.variables(files)["apptainer_checksum"]
    for link in (FOLDER / "v1.5.5" / name for name in MAKERS_APPTAINER):
        link.parent.mkdir(exist_ok=True)
        if not link.exists():
            link.symlink_to(f"../../{apptainer_mirror.PACKAGE}")
    return {
        "apptainer_checksums": dict.fromkeys(MAKERS_APPTAINER, checksum),
        "enroot_checksums": {path.name: mirror.checksum(str(path)) for path in sorted(folder.glob("enroot*"))},
        "enroot_pyxis_package": str(folder / pyxis),
    }


def nccl_variables(files: str) -> dict[str, str]:
    """The real library from conda-forge, laid out like NVIDIA's archive. Compressing it would only take time."""
    if not (archive := MIRROR_FILES / "nccl.tar").exists():
        prefix = tools.package("nccl", "2", "cuda-version=12.9")
        names = [str(path.relative_to(prefix)) for path in (prefix / "include/nccl.h", *prefix.glob("lib/libnccl.so*"))]
        run("tar", "--create", f"--file={archive}.new", f"--directory={prefix}", "--transform=s,^,nccl/,S", *names)
        archive.with_suffix(".tar.new").rename(archive)
    return {"nccl_source": f"{files}/{archive.name}", "nccl_checksum": mirror.checksum(archive.name)}


def variables(files: str) -> dict[str, str]:
    """Set even where there are no stand-ins, so that no host tries the vendor."""
    fingerprint = FOLDER / "fingerprint"
    return {
        "nvidia_repository_url": f"{files}/standins/repos",
        "nvidia_repository_key": fingerprint.read_text().strip() if fingerprint.exists() else "",
        "nvidia_driver_archive_mirror": f"{files}/standins/redist",
        "apptainer_mirror": f"{files}/standins",
        "enroot_mirror": f"{files}/standins",
        "nccl_source": f"{files}/nccl.tar",
    }


def runfile_variables(files: str) -> dict[str, str]:
    return {
        "nvidia_driver_runfile": f"{files}/standins/{RUNFILE}",
        "nvidia_driver_runfile_checksum": mirror.checksum(f"standins/{RUNFILE}"),
    }


def host_variables(files: str, names: list[str]) -> dict[str, Any]:
    return {
        **(runfile_variables(files) if "runfile" in names else {}),
        **(quick_mpich_variables(files) if "quick-mpich" in names else {}),
        **(apptainer_mirror.variables(files) if "apptainer" in names else {}),
        **(container_variables(files) if "containers" in names else {}),
        **(nccl_variables(files) if "nccl" in names else {}),
    }
