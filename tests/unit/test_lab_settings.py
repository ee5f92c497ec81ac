import json

import pytest

from lab import gpus, mirror, profiles, sites, sources
from lab.commands import LabError

MODEL = {"name": "NVIDIA T9", "device_id": "abcd", "memory_mib": 1024, "architecture": 9, "capability": "9.0"}
PROFILE = {"format": 1, "driver": "570.1", "gpus": [MODEL] * 2, "minors": [7, 3], "nvlink": [[0, 1]], "features": []}


def test_defaults_override_no_version_source_or_option(monkeypatch):
    monkeypatch.setattr(sources, "USES_DEFAULTS", True)
    assert sorted(mirror.variables("gateway")) == ["build_store_cache", "common_proxy", "validate_no_kernel_reason"]


def test_given_tarball_tells_its_version(tmp_path, monkeypatch):
    monkeypatch.setenv("LAB_TARBALLS", str(tmp_path / "slurm-26.05.3.tar.bz2"))
    with pytest.raises(LabError, match="Give the full path of a file"):
        sources.chosen()
    (tmp_path / "slurm-26.05.3.tar.bz2").touch()
    assert [each.version for each in sources.chosen().values()] == ["26.05.3", "4.0.2"]


def test_profile_replaces_the_hardware_of_gpu_hosts_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(gpus, "MODELS", dict(gpus.MODELS))
    (tmp_path / "profile.json").write_text(json.dumps(PROFILE))
    controller, node = profiles.apply(tmp_path / "profile.json", sites.load("pair"))
    assert (controller.gpus, node.driver, node.minors, node.nvlink) == ([], "570.1", [1, 0], [[0, 1]])
    assert gpus.table("n", node.gpus).count(" abcd 1024 9 9.0 ") == 2


@pytest.mark.parametrize(
    "text", ["", "[]", "[" * 9999, json.dumps({**PROFILE, "driver": "1; reboot"}), json.dumps({**PROFILE, "format": 2})]
)
def test_anything_else_is_refused(tmp_path, text):
    (tmp_path / "profile.json").write_text(text)
    with pytest.raises(LabError, match="is no profile"):
        profiles.apply(tmp_path / "profile.json", sites.load("pair"))
