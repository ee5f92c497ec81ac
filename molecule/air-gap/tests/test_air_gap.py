"""One host downloads the bundle. The other has that and Debian's mirror: no vendor's stand-in, and no cached build."""

import shutil
import subprocess

import pytest
from support import LONE_GPU_NODE, SLURM_VERSION, as_user, host, playbook, validation_table

from lab import hosts, mirror

INVENTORY = "molecule/air-gap/hosts.ini"
ADDRESSES = [
    "slurm_build_source",
    "mpich_source",
    "cuda_mirror",
    "nvidia_driver_runfile",
    "nvidia_driver_archive_mirror",
]


def gather():
    return playbook(INVENTORY, "playbooks/bundle.yml", bundle_host="connected")


def offline(path, bundle):
    files = mirror.files_address(hosts.GATEWAY)
    dead = {name: hosts.overlay()["inside"][name].replace(files, f"{files}/gone") for name in ADDRESSES}
    return playbook(INVENTORY, path, common_bundle=str(bundle), build_store_cache="", **dead)


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    assert gather().status == 0
    folder = tmp_path_factory.mktemp("bundle")
    archive = subprocess.check_output([*hosts.ssh_command("connected", "admin"), "tar -cC gpuhpc-bundle ."])
    subprocess.run(["tar", "-xC", folder], input=archive, check=True)
    return folder


def test_every_file_has_a_checksum(bundle):
    listed = subprocess.check_output(["sha256sum", "--check", "SHA256SUMS"], cwd=bundle, text=True)
    files = [path for path in bundle.glob("*/**/*") if path.is_file()]
    assert {f"{path.relative_to(bundle)}: OK" for path in files} == set(listed.splitlines())
    assert {path.relative_to(bundle).parts[0] for path in files} == {"slurm", "mpich", "cuda", "driver"}


def test_second_gathering_changes_nothing(bundle):
    run = gather()
    assert (run.status, run.total("changed")) == (0, 0)


def test_preflight_finds_a_damaged_and_a_missing_file(bundle, tmp_path):
    spoiled = shutil.copytree(bundle, tmp_path / "spoiled")
    (spoiled / f"slurm/slurm-{SLURM_VERSION}.tar.bz2").write_text("cut short")
    next(spoiled.glob("driver/*.run")).unlink()
    run = offline("site.yml", spoiled)
    assert (run.status != 0, run.total("changed")) == (True, 0)
    assert f"slurm-{SLURM_VERSION}.tar.bz2 has SHA-256" in run.text
    assert "lacks driver/NVIDIA-Linux-x86_64" in run.text


def test_cluster_is_built_from_the_bundle(bundle):
    assert offline("site.yml", bundle).status == 0
    assert host("inside").service("nvidia-fabricmanager").is_running
    assert "NVIDIA H200" in as_user("inside", "srun --gres=gpu:1 nvidia-smi -L")
    row = validation_table(offline("playbooks/validate.yml", bundle))["inside"]
    assert list(row.values()) == LONE_GPU_NODE


def test_second_run_changes_nothing(bundle):
    run = offline("site.yml", bundle)
    assert (run.status, run.total("changed")) == (0, 0)
