"""Faults of the hardware, on the node that runs a job unless they need a reboot."""

import os
import re
from contextlib import contextmanager

import pytest
from busy_site import check_health, configure, root, run, state, summary_row, wait_for
from support import wait_until

from lab import gpus, hosts
from lab.paths import RUNNING

METRICS = "/var/lib/prometheus/node-exporter/gpuhpc.prom"
DRAINED = "drained gpuhpc health: "


def failing_checks(node):
    return re.findall(r'^gpuhpc_health_faults{check="(\w+)"} [1-9]', root(node, f"cat {METRICS}"), re.MULTILINE)


@contextmanager
def fault(name, node="n1", gpu=1):
    path = f"/run/lab-{name}-{'driver' if name == 'mismatch' else gpus.bus_id(gpu)}"
    root(node, f"touch {path}")
    try:
        yield
    finally:
        root(node, f"rm {path}")


@contextmanager
def without_last_line(node, table):
    path = RUNNING / "hosts" / node / table
    whole = path.read_text()
    path.write_text("".join(whole.splitlines(keepends=True)[:-1]))
    try:
        yield
    finally:
        path.write_text(whole)


def assert_drains_and_resumes(cause, check, reason):
    with cause:
        assert reason in check_health("n1", "--seconds=5").stderr
        assert (state("n1"), failing_checks("n1")) == (DRAINED + reason, [check])
    assert (check_health("n1").rc, failing_checks("n1")) == (0, [])
    wait_for("n1", "mixed")


@pytest.mark.parametrize(
    ("name", "check", "reason"),
    [
        ("no-nvlink", "nvlink", "an NVLink is down in the group of GPUs 0-1"),
        ("ecc", "ecc", "GPU 1 has uncorrected ECC errors"),
        ("remapping", "row_remapping", "GPU 1 failed to remap a row"),
        ("lost", "nvml", "GPU 1 fails (GPU is lost)"),
        ("mismatch", "nvml", "the driver's library and its loaded module differ; reboot"),
        ("stuck", "nvml", "the GPUs do not answer within 5 s"),
    ],
)
def test_fault_drains_the_node_until_it_is_gone(name, check, reason):
    assert_drains_and_resumes(fault(name), check, reason)


@contextmanager
def driver_that_never_starts(node):
    """The simulator reads its table first, and a pipe without a writer never opens."""
    path = RUNNING / "hosts" / node / "gpus"
    kept = path.rename(path.with_name("gpus.kept"))
    os.mkfifo(path)
    try:
        yield
    finally:
        kept.replace(path)


def test_stuck_driver_fails_its_host_and_holds_up_no_other():
    with driver_that_never_starts("n2"):
        result = configure("n2,n3", common_gpu_wait_seconds=10)
    assert "This host is left out: the GPUs do not answer within 10 s" in result.text
    assert (result.total("failed"), summary_row(result, "n3")) == (1, "ok idle -")
    assert check_health("n2").rc == 0
    wait_for("n2", "idle")


def test_lost_gpu_and_single_lost_link_drain_too():
    assert_drains_and_resumes(without_last_line("n1", "gpus"), "gpu_count", "2 of 3 recorded GPUs found")
    assert_drains_and_resumes(without_last_line("n1", "nvlinks"), "nvlink", "11 of 12 recorded NVLinks are up")


def log_xid(number, code, text):
    """A container has no kernel log, so a file takes its place."""
    root("n1", "echo %s >> /dev/kmsg", f"4,{number},1000,-;NVRM: Xid (PCI:0000:11:00): {code}, {text}")


def test_fatal_xid_drains_until_it_is_cleared_and_a_users_does_not():
    log_xid(1, 31, "pid=7, name=NVRM: Xid (PCI:0000:11:00): 79, Ch 00000008")
    assert (check_health("n1").rc, state("n1")) == (0, "mixed")
    log_xid(2, 79, "GPU has fallen off the bus.")
    check_health("n1")
    assert state("n1") == DRAINED + "Xid 79 on the GPU at 0000:11:00 (fallen off the bus)"

    root("n1", "rm /dev/kmsg")
    result = configure("n1")
    assert (result.status, failing_checks("n1")) == (0, ["xid"])
    assert summary_row(result, "n1").startswith("ok draining - gpuhpc health: Xid 79")
    assert check_health("n1", "--clear-xids").rc == 0
    wait_for("n1", "mixed")


def test_admins_drain_outlasts_a_fault_and_its_repair():
    root("ctl", "scontrol update NodeName=n2 State=DRAIN Reason='bad fan'")
    with fault("ecc", "n2"):
        check_health("n2")
    with without_last_line("n2", "gpus"):
        root("n2", "systemctl restart slurmd")
        wait_until(lambda: "INVALID_REG" in root("ctl", "scontrol show node n2"))
    root("n2", "systemctl restart slurmd")
    wait_until(lambda: "INVALID_REG" not in root("ctl", "scontrol show node n2"))
    assert (check_health("n2").rc, state("n2")) == (0, "drained bad fan")
    root("ctl", "scontrol update NodeName=n2 State=RESUME")
    wait_for("n2", "idle")


def test_gpu_that_is_missing_after_a_boot_drains_until_it_is_back():
    def boot():
        hosts.power("n2", False)
        hosts.power("n2", True)

    with without_last_line("n2", "gpus"):
        boot()
        wait_until(lambda: "INVALID_REG" in root("ctl", "scontrol show node n2"))
        assert failing_checks("n2") == ["gpu_count"]
        check_health("n2")
        assert f"Reason={DRAINED[8:]}2 of 3 recorded GPUs found" in root("ctl", "scontrol show node n2")
    boot()
    wait_until(lambda: "INVALID_REG" not in root("ctl", "scontrol show node n2"))
    assert check_health("n2").rc == 0
    wait_for("n2", "idle")


def test_bandwidth_test_drains_the_slow_node_and_spares_the_busy_one():
    nodes = ("n2", "n3", "n4")
    for node in nodes:
        root(node, "install /etc/lab/copies.so /usr/local/lib/libcuda.so.1 && ldconfig")
    with fault("slow", "n3", gpu=2):
        result = run("bandwidth")
    assert result.status != 0
    assert "not tested: running jobs" in result.text
    assert state("n3") == "drained gpuhpc bandwidth: GPU 0 to 2 copies 10 GB/s, and on its peers 100"
    wait_for("n2", "idle")

    assert configure("n3").status == 0
    assert state("n3").startswith("drained")
    assert run("bandwidth", "--limit=n3").status == 0
    wait_for("n3", "idle")
    for node in nodes:
        root(node, "rm /usr/local/lib/libcuda.so.1 && ldconfig")
