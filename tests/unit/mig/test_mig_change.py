import ctypes
import json
import os

import pynvml
import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._gpu import nvml
from ansible_collections.gpuhpc.cluster.plugins.module_utils._mig import mig_boot, mig_change, mig_driver, mig_gpus
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._mig import mig_setting
from mig_models import A100, MemoryDriver


def apply(driver, setting):
    return mig_change.repartition(driver, mig_setting.rules(setting))


@pytest.fixture(params=[False, True], ids=["driver 580", "driver 535"])
def driver(request):
    driver = MemoryDriver(A100, A100, "l40", hides_profiles=request.param)
    assert apply(driver, {0: "1g.5gb"})
    driver.touched.clear()
    return driver


@pytest.mark.parametrize("name", ["all-balanced", "all-disabled", "all-1g.10gb", "all-1g.5gb.me"])
def test_layout_gets_its_name_back(driver, name):
    assert mig_gpus.layout_name(driver.gpus()) == "custom"
    assert apply(driver, name)
    assert mig_gpus.layout_name(driver.gpus()) == name


def test_matching_gpu_is_not_touched_and_may_be_in_use(driver):
    driver.pids[0] = {os.getpid()}
    assert apply(driver, "all-1g.5gb")
    assert driver.touched == {1}


def test_working_process_stops_the_change_before_any_gpu_is_touched(driver):
    driver.pids[1] = {os.getpid()}
    with pytest.raises(ClusterError, match=rf"GPU 1 .* is held by \S+ \(pid {os.getpid()}, user "):
        apply(driver, "all-balanced")
    assert driver.touched == set()


@pytest.mark.parametrize("setting", ["all-balanced", {0: "whole", 1: "2g.10gb"}, {0: "3g.20gb", 1: {"3g.20gb": 3}}])
def test_failure_leaves_the_old_layout(driver, setting):
    before, driver.failing_profiles = driver.gpus(), {"2g.10gb"}
    with pytest.raises(ClusterError):
        apply(driver, setting)
    assert driver.gpus() == before


def test_failed_restoration_is_reported(driver):
    driver.failing_profiles = {"2g.10gb", "1g.5gb"}
    with pytest.raises(ClusterError, match="could not be restored") as failure:
        apply(driver, "all-balanced")
    assert failure.value.details == {"intact": False}


def test_mode_that_needs_a_reboot_stays_pending_and_can_be_taken_back(driver):
    before, driver.needs_reset = driver.gpus(), True
    assert not apply(driver, "all-1g.5gb")
    assert [(each.is_enabled, each.will_be_enabled) for each in driver.gpus()[:2]] == [(True, True), (False, True)]
    assert apply(driver, {0: "1g.5gb"})
    assert driver.gpus() == before


@pytest.mark.parametrize(
    ("text", "cause"), [("{", "is unreadable"), ("[]", "is incomplete"), ('{"format": 2, "rules": []}', "has format 2")]
)
def test_stored_layout_that_we_cannot_read(tmp_path, monkeypatch, text, cause):
    monkeypatch.setattr(mig_boot, "LAYOUT", tmp_path / "mig.json")
    mig_boot.LAYOUT.write_text(text)
    with pytest.raises(ClusterError, match=cause):
        mig_boot.read()


def test_stored_layout_of_format_1(tmp_path, monkeypatch):
    monkeypatch.setattr(mig_boot, "LAYOUT", tmp_path / "mig.json")
    rules = [{"gpus": "capable", "slices": "balanced"}, {"gpus": [1], "slices": {"1g.10gb": "fill"}}]
    mig_boot.LAYOUT.write_text(json.dumps({"format": 1, "rules": rules}))
    driver = MemoryDriver(A100, A100)
    assert mig_change.repartition(driver, mig_boot.read())
    assert [len(each.slices) for each in driver.gpus()] == [4, 4]


@pytest.mark.parametrize(
    ("ours", "nvidias"),
    [
        (nvml.PciInfo, pynvml.nvmlPciInfo_t),
        (mig_driver.Placement, pynvml.c_nvmlGpuInstancePlacement_t),
        (mig_driver.ProfileInfo, pynvml.c_nvmlGpuInstanceProfileInfo_v2_t),
        (mig_driver.InstanceInfo, pynvml.c_nvmlGpuInstanceInfo_t),
        (mig_driver.ComputeProfileInfo, pynvml.c_nvmlComputeInstanceProfileInfo_t),
        (nvml.ProcessInfo, pynvml.c_nvmlProcessInfo_t),
    ],
)
def test_structure_is_laid_out_like_nvidias(ours, nvidias):
    def layout(structure):
        return ctypes.sizeof(structure), [(name, getattr(structure, name).offset) for name, _ in structure._fields_]

    assert layout(ours) == layout(nvidias)


def test_constants_are_nvidias():
    assert pynvml.nvmlGpuInstanceProfileInfo_v2 == mig_driver.PROFILE_INFO_VERSION
    assert all(
        code == getattr(pynvml, f"NVML_{name}") for name, code in vars(nvml).items() if name.startswith("ERROR_")
    )
