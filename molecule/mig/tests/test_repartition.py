"""Changes of layout on the running cluster. Each test starts from the layout that the one before left."""

import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from a100_site import WHOLE, assert_idle_with, maintain, node_field, site, slices, slices_on, state
from held_jobs import HeldJob, running_job
from support import host, snapshot, wait_until

from lab.paths import REPO

BALANCED = ("gpu:a100_1g.5gb:8", "gpu:a100_2g.10gb:4", "gpu:a100_3g.20gb:4")
REBOOT = "ansible -i inventories/a100-mig -i inventories/lab a100-02 --become --module-name=reboot"
WAITING = "drained gpuhpc: waiting for maintenance"
# What `nvidia-smi -i 0 -mig 1` and `nvidia-smi mig -cgi 9 -C` do.
SPLIT_BY_HAND = """
from ctypes import *
nvml, gpu, instance = CDLL("libnvidia-ml.so.1"), c_void_p(), c_void_p()
assert not nvml.nvmlInit_v2() + nvml.nvmlDeviceGetHandleByIndex_v2(0, byref(gpu))
assert not nvml.nvmlDeviceSetMigMode(gpu, 1, byref(c_uint()))
assert not nvml.nvmlDeviceCreateGpuInstanceWithPlacement(gpu, 9, (c_uint * 2)(4, 4), byref(instance))
assert not nvml.nvmlGpuInstanceCreateComputeInstance(instance, 2, byref(c_void_p()))
"""


def root(script, node="a100-02"):
    return host(node).check_output(script)


@contextmanager
def holder(path, unit="holder"):
    """Gives the pid of a service that keeps the file open."""
    program = f"import os, signal; os.open('{path}', os.O_PATH); signal.pause()"
    service = f"[Service]\nExecStart=/usr/bin/python3 -c {shlex.quote(program)}\n"
    root(f"printf %s {shlex.quote(service)} > /run/systemd/system/{unit}.service")
    root(f"touch {path} && systemctl daemon-reload && systemctl start {unit}")
    try:
        yield root(f"systemctl show --property=MainPID --value {unit}")
    finally:
        root(f"systemctl stop {unit}")


def maintain_until_job_ends(job, **variables):
    with ThreadPoolExecutor() as pool:
        run = pool.submit(maintain, **variables)
        try:
            wait_until(lambda: state() == WAITING or run.done(), 300)
        finally:
            job.finish()
    assert "Run playbooks/maintain.yml to continue" not in run.result().text
    return run.result()


def test_impossible_layout_is_refused_before_any_change():
    before = snapshot(), slices_on()
    run = site(mig={0: {"1g.5gb": 7}, 1: {"4g.20gb": 1, "2g.10gb": 2}})
    assert run.status != 0
    assert "has no room for 1 x 4g.20gb + 2 x 2g.10gb. Its profiles: 1g.5gb (up to 7)" in run.text
    assert (snapshot(), slices_on()) == before


def test_check_mode_shows_the_change():
    before = snapshot(), slices_on()
    run = site("a100-02", "--check", "--diff", mig="all-1g.5gb")
    assert run.status == 0
    assert "GPU 0: whole -> 7 x 1g.5gb" in run.text
    assert (snapshot(), slices_on(), state()) == (*before, "idle")


def test_busy_gpu_names_its_holder():
    before = slices_on()
    with holder("/dev/nvidia1") as pid:
        run = site(mig="all-1g.5gb")
    assert run.status != 0
    assert f"GPU 1 (NVIDIA A100-SXM4-40GB) is held by python3 (pid {pid}, user root)" in run.text
    wait_until(lambda: state() == "idle")
    assert slices_on() == before


def test_failure_that_cannot_be_undone_leaves_the_node_drained():
    root("echo 1g.5gb 1g.10gb > /run/lab-failing-profiles")
    run = site(mig={2: "balanced", 3: "1g.10gb"})
    root("rm /run/lab-failing-profiles")
    assert run.status != 0
    assert state().startswith("drained gpuhpc: MIG change failed: GPU 3")


def test_idle_node_changes_past_a_monitor():
    with holder("/dev/nvidia0", "nvidia-dcgm") as pid:
        assert site(mig="all-1g.5gb").status == 0
        assert root("systemctl show --property=MainPID --value nvidia-dcgm") not in ("0", pid)
    assert_idle_with("gpu:a100_1g.5gb:28")
    assert "mig_all-1g.5gb" in node_field("Features")


def test_failure_midway_restores_the_old_layout():
    before = slices_on()
    root("echo 2g.10gb > /run/lab-failing-profiles")
    run = site(mig={"0-1": "whole", 2: "3g.20gb", 3: "balanced"})
    root("rm /run/lab-failing-profiles")
    assert run.status != 0
    assert "The old layout is back" in run.text
    assert slices_on() == before
    assert_idle_with("gpu:a100_1g.5gb:28")


def test_seven_slices_become_balanced_after_the_job():
    job, before = running_job("--gres=gpu:a100_1g.5gb:1 --time=60"), slices_on()
    run = site(mig="all-balanced")
    assert (run.status, state(), slices_on()) == (0, "mixed", before)
    assert "the MIG change is pending" in run.text

    run = maintain(mig="all-balanced", maintain_wait_seconds=1)
    assert run.status != 0
    assert f"running jobs: {job.id} of demo; the last ends by {job.field('EndTime')}" in run.text
    assert (site(mig="all-balanced").status, state()) == (0, WAITING)
    assert maintain(maintain_cancel="true").status == 0
    wait_until(lambda: state() == "mixed")

    assert maintain_until_job_ends(job, mig="all-balanced").status == 0
    assert_idle_with(*BALANCED)


def test_slices_are_back_after_a_restart():
    before = slices_on()
    subprocess.run(REBOOT.split(), cwd=REPO, stdin=subprocess.DEVNULL, check=True)
    root("systemctl is-system-running --wait; systemctl is-active slurmd")
    assert slices_on() == before
    assert_idle_with(*BALANCED)
    assert list(slices(running_job("--gres=gpu:a100_3g.20gb:1").devices()).values()) == ["3g.20gb"]


def test_stranding_a_queued_job_needs_consent():
    job = running_job("-p gpu-max --gres=gpu:a100_3g.20gb:4")
    queued = HeldJob("--gres=gpu:a100_3g.20gb:1 --begin=now+1hour")
    run = maintain(mig="all-disabled")
    assert run.status != 0
    assert f"would vanish: {queued.id} of demo (gpu:a100_3g.20gb:1)" in run.text
    wait_until(lambda: state() == "mixed")
    # The node has 64 CPUs and 16 slices, so each slice comes with four.
    assert job.field("NumCPUs") == "16"

    assert maintain_until_job_ends(job, mig="all-disabled", mig_strand_jobs="true").status == 0
    assert_idle_with(f"gpu:{WHOLE}:4")
    assert queued.field("State") == "PENDING"


def test_maintenance_with_nothing_pending_changes_nothing():
    run = maintain(mig="all-disabled")
    assert (run.status, run.total("changed")) == (0, 0)


def test_slices_made_by_hand_are_learned_and_kept_from_queued_jobs():
    queued = HeldJob("--hold --partition=gpu-max --nodelist=a100-02 --gres=gpu:3")
    host("a100-02").check_output("python3 -c %s && nvidia-smi", SPLIT_BY_HAND)
    before = slices_on()
    assert site(mig="").status == 0
    assert slices_on() == before
    assert_idle_with(f"gpu:{WHOLE}:3", "gpu:a100_3g.20gb:1")
    assert queued.field("tres-per-node") == f"gres/gpu:{WHOLE}:3"


def test_mig_parted_file_leaves_a_matching_gpu_alone(tmp_path):
    (tmp_path / "config.yaml").write_text(
        "version: v1\nmig-configs:\n  ours:\n"
        "    - {devices: [0], mig-enabled: true, mig-devices: {3g.20gb: 1}}\n"
        "    - {devices: [1], device-filter: '0x20B010DE', mig-enabled: true, mig-devices: {1g.5gb+me: 1}}\n"
    )
    with holder("/dev/lab/lab-context-0"):
        assert site(mig=f"{tmp_path}/config.yaml:ours").status == 0
    assert_idle_with(f"gpu:{WHOLE}:2", "gpu:a100_3g.20gb:1", "gpu:a100_1g.5gb+me:1")
    assert list(slices(running_job("--gres=gpu:a100_1g.5gb+me:1").devices()).values()) == ["1g.5gb+me"]


def test_virtual_machine_reboots_only_with_consent_and_offers_equal_slices_as_gpus():
    layout = {"mig": "all-1g.10gb", "mig_strategy": "single"}
    run = site("a100-01", **layout)
    assert run.status != 0
    assert "a100-01 needs a reboot" in run.text
    assert state("a100-01") == "drained gpuhpc: a new MIG mode waits for a reboot"

    assert site("a100-01", **layout, common_allow_reboot="true").status == 0
    assert_idle_with("gpu:a100_1g.10gb:16", node="a100-01")
    assert list(slices(running_job("--nodelist=a100-01 --gres=gpu:2").devices()).values()) == ["1g.10gb"] * 2
