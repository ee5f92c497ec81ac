import os
import re
import signal
import time

import pytest
import yaml
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.runner import Result
from ansible_collections.gpuhpc.cluster.plugins.module_utils._gpu import gpu_probe, xids
from ansible_collections.gpuhpc.cluster.plugins.module_utils._health import bandwidth_peers, gpu_faults, health
from ansible_collections.gpuhpc.cluster.plugins.module_utils._health.faults import Fault
from ansible_collections.gpuhpc.cluster.plugins.module_utils._lifecycle import controller
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import drain_owners
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm.slurmctld import Jobs, NodeState, Slurmctld
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import node_manifest
from builders import COLLECTION, REPO, record

FATAL = yaml.safe_load((COLLECTION / "roles/health/defaults/main.yml").read_text())["health_fatal_xids"]
REJECTED = "gres/gpu count reported lower than configured (7 < 8)"


def state(flags, reason=""):
    return NodeState(frozenset(flags.split("+")), reason)


class Controller(Slurmctld):
    def __init__(self, flags, reason):
        self.state = state(flags, reason)

    def nodes(self, only=""):
        return {"n1": self.state}

    def set_drain(self, names, reason):
        self.state = NodeState(self.state.flags | {"DRAIN"}, reason)

    def lift_drain(self, names):
        self.state = NodeState(self.state.flags - {"DRAIN"})


@pytest.mark.parametrize("rejection", [REJECTED, "Low TmpDisk", "Low socket*core*thread count, Low CPUs"])
@pytest.mark.parametrize(
    ("flags", "reason", "is_ours"),
    [
        ("IDLE", "", True),
        ("IDLE", "an old reason", True),
        ("DOWN", "Not responding", True),
        ("DRAIN", "Duplicate jobid", True),
        ("DRAIN", "repairs", False),
        ("DRAIN", "gpuhpc: being changed", False),
    ],
)
def test_only_our_drain_is_lifted_although_slurm_replaces_its_reason(
    tmp_path, monkeypatch, flags, reason, is_ours, rejection
):
    monkeypatch.setattr(health, "HOLDER", tmp_path / "holder")
    monkeypatch.setattr(health, "LOCK", tmp_path / "lock")
    slurm = Controller(flags, reason)
    health.settle(slurm, "n1", [Fault("ecc", "a fault")])
    assert slurm.state.reason == ("gpuhpc health: a fault" if is_ours else reason)

    slurm.state = state("DRAIN+INVALID_REG", rejection)
    health.settle(slurm, "n1", [])
    assert slurm.state.is_held

    slurm.state = state("DRAIN", slurm.state.reason)
    health.settle(slurm, "n1", [])
    assert (slurm.state.is_held, slurm.state.reason) == ((False, "") if is_ours else (True, reason))


@pytest.mark.parametrize(("reason", "stays"), [("Duplicate jobid", False), ("Duplicate jobid; I am on it", True)])
def test_sound_node_resumes_after_a_job_was_started_twice(tmp_path, monkeypatch, reason, stays):
    monkeypatch.setattr(health, "HOLDER", tmp_path / "holder")
    monkeypatch.setattr(health, "LOCK", tmp_path / "lock")
    assert health.settle(Controller("IDLE+DRAIN", reason), "n1", []).is_held == stays


@pytest.mark.parametrize(
    "take_over",
    [
        lambda slurm: slurm.drain(["n1"], "x"),
        lambda slurm: slurm.drain_if_idle("n1", "x"),
        lambda slurm: controller.drain_free(slurm, ["n1"], "x"),
    ],
)
def test_change_replaces_the_drain_for_a_second_launch_lest_the_check_lift_it(take_over):
    slurm = Controller("IDLE+DRAIN", "Duplicate jobid")
    slurm.jobs = Jobs
    take_over(slurm)
    assert slurm.state.reason == "gpuhpc: x"


@pytest.mark.parametrize(
    ("node", "faults", "remembered", "wanted"),
    [
        (state("DRAIN", "gpuhpc: being changed"), [], None, ""),
        (state("DRAIN", "gpuhpc: being changed"), ["a fault"], None, "gpuhpc health: a fault"),
        (state("DRAIN", "gpuhpc: waiting for removal"), [], None, None),
        (state("DRAIN", "gpuhpc bandwidth: slow"), [], "", None),
        (state("DRAIN", REJECTED), [], "gpuhpc: changing its GPU driver", ""),
        (state("DRAIN", REJECTED), [], None, None),
        (state("DOWN", "fan"), ["a fault"], "", None),
    ],
)
def test_end_of_a_change_resumes_only_a_healthy_node_of_ours(node, faults, remembered, wanted):
    assert drain_owners.wanted_reason(node, faults, remembered, change_is_over=True) == wanted


@pytest.fixture
def kernel_log(tmp_path, monkeypatch):
    monkeypatch.setattr(xids, "SEEN", tmp_path / "seen")
    monkeypatch.setattr(xids, "KERNEL_LOG", tmp_path / "kmsg")
    return xids.KERNEL_LOG


@pytest.mark.parametrize(
    ("message", "faults"),
    [
        ("NVRM: Xid (PCI:0000:cb:00): 79, pid='<unknown>', name=<unknown>", ["Xid 79 on the GPU at 0000:cb:00"]),
        ("NVRM: Xid (0000:01:00): 62, 0000", ["Xid 62 on the GPU at 0000:01:00"]),
        ("NVRM: Xid (PCI:0000:01:00 GPU-I:05): 95, pid=1", ["Xid 95 on the GPU at 0000:01:00"]),
        *((f"NVRM: Xid (PCI:0000:01:00): {code}, pid=7, name=python", []) for code in (13, 31, 43, 45, 68, 94, 109)),
        ("a.out[7]: segfault ;NVRM: Xid (PCI:0000:01:00): 79, x", []),
    ],
)
def test_which_events_are_fatal(kernel_log, message, faults):
    kernel_log.write_text(f"4,1,5,-,caller=T1;{message}\n SUBSYSTEM=pci\n")
    assert [fault.partition(" (")[0] for fault in xids.faults(FATAL, remember=True)] == faults


def test_event_outlasts_the_kernels_buffer_until_it_is_cleared(kernel_log):
    event = "4,{},5,-;NVRM: Xid (PCI:0000:01:00): {}, x\n"
    kernel_log.write_text(event.format(1, 48))
    xids.since_boot()
    kernel_log.write_text(event.format(2, 79))
    assert xids.since_boot() == {"0000:01:00": [48, 79]}
    xids.since_boot(is_cleared=True)
    assert xids.since_boot() == {}


@pytest.mark.parametrize(
    ("work", "seconds", "answer"),
    [
        (lambda: {"gpus": ["x" * 100000]}, 600, {"gpus": ["x" * 100000]}),
        (lambda: time.sleep(600), 0.1, {"error": "the GPUs do not answer within 0.1 s"}),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), 600, {"error": "NVML crashed"}),
    ],
    ids=["answers", "hangs", "crashes"],
)
def test_probe_returns_whatever_the_driver_does(tmp_path, monkeypatch, work, seconds, answer):
    monkeypatch.setattr(gpu_probe, "LOCK", tmp_path / "lock")
    assert gpu_probe.within(seconds, work) == answer


def test_links_that_mig_switches_off_are_no_fault():
    expected = {"gpus": 2, "nvlink": {"groups": [[0, 1]], "is_partial": False, "links": 12}}
    probe = {"gpus": [{"slices": []}, {}], "nvlink": {"groups": [], "is_partial": False, "links": 0}}
    assert gpu_faults.of_probe(expected, probe) == []


@pytest.mark.parametrize(
    ("active", "installed", "is_fault"),
    [("active", "enabled", False), ("failed", "enabled", True), ("inactive", "", False)],
)
def test_fabric_manager_must_run_where_it_is_enabled(monkeypatch, active, installed, is_fault):
    shown = Result(0, f"ActiveState={active}\nUnitFileState={installed}\n", "")
    monkeypatch.setattr(health, "attempt", lambda *_arguments, **_options: shown)
    assert bool(health.fabric_manager_faults()) is is_fault


def test_notes_give_each_node_its_record_and_slurm_nothing_to_read():
    notes = node_manifest.render(
        {name: record(name, gpus=int(name[1]) // 2) for name in ("g1", "g2", "g3")}, ["1.2.3.4 g1"]
    )
    assert [node_manifest.expected_of(notes, name)["gpus"] for name in ("g1", "g3")] == [0, 1]
    assert node_manifest.entries(notes, "host") == ["1.2.3.4 g1"]
    assert {line[0] for line in notes.splitlines()} == {"#"}


@pytest.mark.parametrize(
    ("peers", "problem"),
    [([], None), ([100, 100, 10], "GPU 0 to 1 copies 69 GB/s, and on its peers 100"), ([98], None)],
)
def test_bandwidth_is_held_against_the_median(peers, problem):
    rates = [{"0 to 1": rate, "1 to 0": 20} for rate in (69, *peers)]
    assert bandwidth_peers.shortfall(rates[0], rates[1:], 70) == problem


def test_alert_rules_use_the_metrics_that_are_written(tmp_path):
    health.write_metrics(tmp_path, [Fault("ecc", "a fault")])
    metrics = (tmp_path / health.METRICS_NAME).read_text()
    assert 'gpuhpc_health_faults{check="ecc"} 1\ngpuhpc_health_faults{check="row_remapping"} 0\n' in metrics
    [group] = yaml.safe_load((REPO / "examples/prometheus/alerts.yml").read_text())["groups"]
    used = {name for rule in group["rules"] for name in re.findall(r"gpuhpc_health_\w+", rule["expr"])}
    assert used == set(re.findall(r"^gpuhpc_\w+", metrics, re.MULTILINE))
