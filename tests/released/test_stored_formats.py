"""What a release has stored opens whole today, and is written again without a change."""

import importlib
import json
import shutil
import subprocess
from pathlib import Path

import builders
import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._nvidia import nvidia_redist
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import config_files, node_manifest

STORED = Path(__file__).parent / "stored-9477e14"
FORMATS = {
    "host": "_base.records:HOST_FORMAT",
    "cluster": "_base.records:CLUSTER_FORMAT",
    "users": "_users.user_record:FORMAT",
    "accounting": "_accounting.accounting_settings:FORMAT",
    "maintenance": "_lifecycle.maintenance_log:FORMAT",
    "bandwidth": "_health.bandwidth_peers:FORMAT",
    "takeover": "_slurm.recovery:FORMAT",
    "backup": "_lifecycle.backups:FORMAT",
    "scratch": "_scratch.scratch:FORMAT",
    "mig": "_mig.mig_boot:FORMAT",
    "driver": "_nvidia.driver_files:FORMAT",
    "bundle": "_nvidia.bundle:FORMAT",
}


def format_of(name):
    module, attribute = FORMATS[name].split(":")
    return getattr(
        importlib.import_module(f"ansible_collections.gpuhpc.cluster.plugins.module_utils.{module}"), attribute
    )


@pytest.mark.parametrize("name", FORMATS)
def test_sample_opens_whole(name):
    path, own = STORED / f"{name}.json", format_of(name)
    assert json.loads(own.serialize(own.read(path))) == json.loads(path.read_text())


@pytest.mark.parametrize("name", FORMATS)
def test_newer_or_damaged_file_is_refused_with_advice(name):
    text, own = (STORED / f"{name}.json").read_text(), format_of(name)
    with pytest.raises(ClusterError, match="Use the newer collection"):
        own.parse(json.dumps({**json.loads(text), "format": own.version + 1}), name)
    for damaged in (text[:-5], "", "[]"):
        with pytest.raises(ClusterError) as error:
            own.parse(damaged, name)
        assert str(error.value).endswith(own.repair)


def test_records_still_give_slurms_files():
    cluster, host = (format_of(name).read(STORED / f"{name}.json") for name in ("cluster", "host"))
    today = config_files.render(builders.cluster(), {"gpu01": builders.record("gpu01", "10.0.0.3", gpus=2)})
    assert config_files.render(cluster, {"gpu01": host}) == today


def test_cuda_is_not_installed_again(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/nvcc").write_text("nvcc\n")
    shutil.copy(STORED / "cuda-receipt.json", tmp_path / nvidia_redist.RECEIPT_NAME)
    assert nvidia_redist.Toolkit(tmp_path, "13.0.2", "minimal").is_complete()


def test_node_manifest_is_read():
    text = (STORED / node_manifest.NAME).read_text()
    assert (node_manifest.expected_of(text, "gpu01")["gpus"], node_manifest.entries(text, "host")) == (
        2,
        ["10.0.0.3 gpu01"],
    )


def test_build_archive_passes_its_check(tmp_path):
    subprocess.run(["tar", "--extract", f"--file={STORED}/build.tar.gz"], cwd=tmp_path, check=True)
    assert (
        subprocess.check_output(["sha256sum", "--check", ".gpuhpc/sample.sha256"], cwd=tmp_path) == b"./bin/mpicc: OK\n"
    )
