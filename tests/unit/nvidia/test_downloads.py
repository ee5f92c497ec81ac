"""NVIDIA's archives, and the air-gap bundle."""

import hashlib
import io
import json
import subprocess
import tarfile

import pytest
import yaml
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._nvidia import nvidia_redist
from ansible_collections.gpuhpc.cluster.plugins.module_utils._nvidia.bundle import Bundle
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._builds import bundle_contents, source_checks
from builders import REPO, ROLE_SETTINGS, findings

DIGEST = hashlib.sha256(b"source").hexdigest()
RUNFILE = "NVIDIA-Linux-x86_64-595.91.07-grid-azure.run"


def install_cuda(folder, checksum=None):
    with tarfile.open(folder / "archive", "w:gz") as tar:
        member = tarfile.TarInfo("top/bin/nvcc")
        member.size = 4
        tar.addfile(member, io.BytesIO(b"nvcc"))
    checksum = checksum or hashlib.sha256((folder / "archive").read_bytes()).hexdigest()
    toolkit = nvidia_redist.Toolkit(folder / "cuda", "13.0.2", "minimal")
    toolkit.install([{"relative_path": "archive", "sha256": checksum}], folder.joinpath)
    return toolkit


def test_toolkit_notices_a_damaged_file(tmp_path):
    toolkit = install_cuda(tmp_path)
    assert (toolkit.is_complete(), toolkit.is_foreign()) == (True, False)
    (tmp_path / "cuda/bin/nvcc").write_text("")
    assert not toolkit.is_complete()


def test_archive_with_a_bad_checksum_is_not_unpacked(tmp_path):
    with pytest.raises(ClusterError, match="archive has SHA-256"):
        install_cuda(tmp_path, "0" * 64)
    assert not (tmp_path / "cuda/bin").exists()


def test_manifest_without_a_required_component_is_refused():
    with pytest.raises(ClusterError, match="has no cuda_cudart for linux-sbsa"):
        nvidia_redist.select_archives({"cuda_nvcc": {"linux-sbsa": {"sha256": ""}}}, "minimal", "aarch64")


@pytest.mark.parametrize("path", ["../etc/passwd", "/etc/passwd", "a/../../b", "a b"])
def test_manifest_cannot_name_a_file_outside_its_folder(path):
    with pytest.raises(ClusterError, match="outside its folder"):
        nvidia_redist.select_archives({"cuda_nvml_dev": {"linux-x86_64": {"relative_path": path}}}, "nvml", "x86_64")


def gather(folder, checksum=DIGEST):
    (folder / "upstream").write_bytes(b"source")
    bundle = Bundle(folder / "bundle")
    bundle.add_file("slurm/slurm-26.05.6.tar.bz2", str(folder / "upstream"), checksum)
    bundle.finish()
    return bundle


def test_bundle_downloads_only_what_is_missing_or_damaged(tmp_path):
    assert [gather(tmp_path).downloaded for _ in range(2)] == [["slurm/slurm-26.05.6.tar.bz2"], []]
    (tmp_path / "bundle/slurm/slurm-26.05.6.tar.bz2").write_bytes(b"damaged")
    assert gather(tmp_path).downloaded == ["slurm/slurm-26.05.6.tar.bz2"]
    assert subprocess.run(["sha256sum", "--check", "SHA256SUMS"], cwd=tmp_path / "bundle").returncode == 0


def test_wrong_download_leaves_nothing_in_the_bundle(tmp_path):
    with pytest.raises(ClusterError, match=f"has SHA-256 {DIGEST}"):
        gather(tmp_path, "0" * 64)
    assert [path for path in (tmp_path / "bundle").rglob("*") if path.is_file()] == []


def test_preflight_names_what_the_bundle_lacks(tmp_path):
    variables = {"common_bundle": str(gather(tmp_path).root), "slurm_build_checksum": DIGEST}
    blockers = " ".join(findings(variables, pci_gpus=["26b5"]).blockers)
    assert "lacks mpich/mpich-5.0.2.tar.gz" in blockers
    assert "lacks cuda/redistrib_13.0.2.json" in blockers
    assert "slurm-26" not in blockers


@pytest.mark.parametrize(
    ("description", "message"), [("", "is no finished bundle"), (json.dumps({"format": 2}), "has format 2")]
)
def test_unreadable_or_newer_bundle_is_refused(tmp_path, description, message):
    (tmp_path / "bundle.json").write_text(description)
    with pytest.raises(ClusterError, match=message):
        source_checks.bundled(str(tmp_path), "anything")


def contents_of_bundle(folder, **hosts):
    """As the role asks for them, with no host's facts."""
    (folder / "hosts.json").write_text(json.dumps({"all": {"hosts": hosts}}))
    lookup = "{{ lookup('gpuhpc.cluster.declared', 'bundle', hosts=groups.all) | to_json }}"
    command = ["ansible", "-i", folder / "hosts.json", "localhost", "-m", "debug", "-a", json.dumps({"msg": lookup})]
    done = subprocess.run(command, cwd=REPO, input="", capture_output=True, text=True, check=False)
    if done.returncode:
        raise ClusterError(done.stdout + done.stderr)
    return json.loads(yaml.safe_load(done.stdout.partition("=>")[2])["msg"])


def test_bundle_follows_the_inventorys_variables(tmp_path):
    variables = {
        "slurm_build_version": "25.11.8",
        "mpich_source": "/srv/mpich.tar.gz",
        "mpich_cuda": "yes",
        "cuda_version": "12.9.1",
        "cuda_extra_versions": "13.0.2, 12.4.1",
        "nvidia_driver_runfile": f"https://vendor.invalid/guid/{RUNFILE}?token=1",
        "nvidia_driver_runfile_checksum": DIGEST,
        "bundle_fabric_manager_versions": ["595.91.07"],
    }
    settings, errors = ROLE_SETTINGS.of_host(variables)
    assert errors == []
    addresses = {file["name"]: file["address"] for file in contents_of_bundle(tmp_path, a=variables)["files"]}
    assert list(addresses) == ["slurm/slurm-25.11.8.tar.bz2", f"driver/{RUNFILE}"]
    assert addresses["slurm/slurm-25.11.8.tar.bz2"].endswith("/slurm/slurm-25.11.8.tar.bz2")
    assert [(each["version"], each["components"]) for each in bundle_contents.archives(settings)] == [
        ("12.9.1", "nvml"),
        ("12.9.1", "full"),
        ("13.0.2", "full"),
        ("12.4.1", "full"),
        ("12.9.1", "build"),
        ("595.91.07", "fabricmanager"),
    ]


def test_hosts_share_files_and_cannot_give_one_name_to_two(tmp_path):
    assert contents_of_bundle(tmp_path, a={}, b={}) == contents_of_bundle(tmp_path, a={})
    with pytest.raises(ClusterError, match="b wants another mpich/mpich-5"):
        contents_of_bundle(tmp_path, a={}, b={"mpich_checksum": DIGEST})


def test_version_without_a_checksum_gets_into_no_bundle(tmp_path):
    with pytest.raises(ClusterError, match="needs its SHA-256, 64 hex digits, in mpich_checksum"):
        contents_of_bundle(tmp_path, a={"mpich_version": "4.1"})
