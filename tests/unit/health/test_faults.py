"""Which readings are faults, whose they are, and what cures them."""

import os
import subprocess
from types import SimpleNamespace

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._gpu import xids
from ansible_collections.gpuhpc.cluster.plugins.module_utils._health import (
    gpu_faults,
    job_gpus,
    lasting,
    leftovers,
    root_disk,
    shares,
)
from ansible_collections.gpuhpc.cluster.plugins.module_utils._health.faults import BLOCKING, FATAL, MINOR, REBOOT, RESET
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import drain_owners, step_processes
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm.slurmctld import NodeState
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import hardware
from builders import found

KNOWN = [{"uuid": f"GPU-{name}", "address": f"0000:1{name}:00", "minor": 1 - index} for index, name in enumerate("ab")]
EXPECTED = {"gpus": 2, "pcie_widths": [16, 16]}


@pytest.fixture(autouse=True)
def own_run_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(lasting, "FOLDER", tmp_path)
    monkeypatch.setattr(xids, "SEEN", tmp_path / "xids.json")


@pytest.mark.parametrize(
    ("reading", "verdicts"),
    [
        ({"ecc_errors": None, "recovery_action": None, "pcie_width": 0}, []),
        ({"ecc_errors": 0, "recovery_action": 0, "pcie_width": 16}, []),
        ({"ecc_errors": 1}, [(FATAL, RESET, "GPU-b")]),
        ({"remapping_failed": True}, [(FATAL, "", "GPU-b")]),
        ({"remapping_is_pending": True}, [(MINOR, RESET, "GPU-b")]),
        ({"pcie_width": 8}, [(MINOR, "", "GPU-b")]),
        ({"recovery_action": 1}, [(FATAL, RESET, "GPU-b")]),
        ({"recovery_action": 2}, [(BLOCKING, REBOOT, "")]),
        ({"recovery_action": 4}, [(BLOCKING, RESET, "GPU-b")]),
        ({"recovery_action": 7}, [(BLOCKING, REBOOT, "")]),
        ({"error": "GPU is lost", "code": 15}, [(FATAL, REBOOT, "GPU-b")]),
        ({"error": "Timeout", "code": 10}, [(BLOCKING, REBOOT, "GPU-b")]),
    ],
)
def test_reading(reading, verdicts):
    faults = gpu_faults.of_probe(EXPECTED, {"gpus": [KNOWN[0], {**KNOWN[1], **reading}]}, KNOWN)
    assert [fault[2:] for fault in faults] == verdicts


def test_missing_gpu_is_blamed_and_not_the_one_that_takes_its_index():
    assert [fault.gpu for fault in gpu_faults.of_probe(EXPECTED, {"gpus": KNOWN[1:]}, KNOWN)] == ["GPU-a"]


def test_reboot_that_one_gpu_needs_blames_no_other(tmp_path, monkeypatch):
    asked = "154, GPU recovery action changed from 0x0 (None) to 0x2 (Node Reboot Required)"
    lines = ["0000:1B:00): 79, x", f"0000:1a:00): {asked}"]
    (tmp_path / "kmsg").write_text("".join(f"4,{n},5,-;NVRM: Xid (PCI:{line}\n" for n, line in enumerate(lines)))
    monkeypatch.setattr(xids, "KERNEL_LOG", tmp_path / "kmsg")
    faults = gpu_faults.of_xids(xids.FATAL_BY_DEFAULT, KNOWN, remember=True)
    assert [(fault.severity, fault.gpu) for fault in faults] == [(FATAL, "GPU-b"), (BLOCKING, "")]


def test_slowdown_counts_only_once_it_has_lasted(monkeypatch):
    def look(seconds, cause):
        monkeypatch.setattr(lasting, "time", SimpleNamespace(monotonic=lambda: seconds))
        return len(gpu_faults.of_slowdowns({"gpus": [{"uuid": "GPU-a", "slowdown": cause}]}, 300, remember=True))

    looks = [(0, "heat"), (200, None), (400, "heat"), (699, "heat"), (700, "heat"), (701, None)]
    assert [look(*each) for each in looks] == [0, 0, 0, 0, 1, 0]


def test_full_run_folder_fails_no_look(monkeypatch):
    def refuse(_contents):
        raise ClusterError("No space left on device")

    monkeypatch.setattr(lasting.file_set, "write_together", refuse)
    assert lasting.among("silence", ["/home"], 0, remember=True) == {"/home"}


@pytest.mark.parametrize(("accept", "widths"), [(False, [16, 16]), (True, [8, 16])])
def test_record_keeps_the_widest_link(accept, widths):
    old, new = ({**found(gpus=2), "pcie_widths": each} for each in ([16, 8], [8, 16]))
    assert hardware.reconcile(old, new, accept)[0]["pcie_widths"] == widths


@pytest.mark.parametrize(
    ("remembered", "is_broken", "wanted"),
    [
        ("", True, "gpuhpc health: a fault"),
        ("Kill task failed", True, "gpuhpc health: a fault"),
        ("bad fan", True, "bad fan"),
        ("", False, None),
        (None, True, None),
    ],
)
def test_slurms_reason_is_ours_only_beside_a_broken_gpu(remembered, is_broken, wanted):
    state = NodeState(frozenset({"DRAIN"}), "Kill task failed")
    assert drain_owners.wanted_reason(state, ["a fault"], remembered, False, is_broken) == wanted


V2 = "0::/system.slice/slurmstepd.scope"


@pytest.mark.parametrize(
    ("cgroup", "is_left"),
    [
        (f"{V2}/job_8/step_0/user/task_0", True),
        (f"{V2}/s8FKE1T5S0TW00/step_0/user", True),
        ("7:freezer:/slurm/uid_1000/job_8/step_batch", True),
        (f"{V2}/job_7/step_0/user/task_0", False),
        (f"{V2}/s8FKE1T5S0TW01/step_0/user", False),
        ("7:freezer:/slurm/uid_1000/job_7/step_0", False),
        ("0::/user.slice/user-1000.slice/user@1000.service/system.slice/slurmstepd.scope/job_8/step_0", False),
        ("0::/system.slice/nvidia-dcgm.service", False),
    ],
)
def test_only_a_process_of_an_ended_job_is_left_over(tmp_path, monkeypatch, cgroup, is_left):
    for pid, text in (("1", f"{V2}/s8FKE1T5S0TW01/step_extern/slurm"), ("2", cgroup)):
        (tmp_path / pid / "fd").mkdir(parents=True)
        (tmp_path / pid / "cgroup").write_text(f"{text}\n")
    (tmp_path / "2/fd/3").symlink_to("/dev/nvidia0")
    monkeypatch.setattr(step_processes, "PROCESSES", tmp_path)
    monkeypatch.setattr(step_processes, "read", lambda: [step_processes.Step("7", True, True, 1)])
    assert [fault.gpu for fault in leftovers.faults(KNOWN)] == ["GPU-b"] * is_left


def test_share_that_hangs_holds_up_no_check_and_counts_once_it_has_lasted(tmp_path, monkeypatch):
    (tmp_path / "stat").write_text("#!/bin/sh\nsleep 600\n")
    (tmp_path / "stat").chmod(0o755)
    (tmp_path / "fstab").write_text(
        "/a /b\n# BEGIN gpuhpc.cluster shares\nctl:/home /home nfs\n# END gpuhpc.cluster shares\n"
    )
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setattr(shares, "FSTAB", tmp_path / "fstab")
    monkeypatch.setattr(shares, "ANSWER_SECONDS", 0.1)
    assert shares.faults([], remember=True) == []
    monkeypatch.setattr(shares, "LASTING_SECONDS", 0)
    assert [(fault.text, fault.cure) for fault in shares.faults([], remember=True)] == [("/home does not answer", "")]


def test_missing_share_counts_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(shares, "FSTAB", tmp_path / "fstab")
    assert shares.troubles(["/proc/", str(tmp_path), "/no/such"]) == dict.fromkeys(
        [str(tmp_path), "/no/such"], shares.MISSING
    )


@pytest.fixture
def full_disk(tmp_path, monkeypatch):
    """Of 1 MB. Returns the uid that the test's own files have."""
    disk = SimpleNamespace(f_bavail=0, f_bfree=0, f_blocks=256, f_frsize=4096, f_files=0, f_favail=0, f_ffree=0)
    monkeypatch.setattr(root_disk.os, "statvfs", lambda _path: disk)
    monkeypatch.setattr(root_disk, "ROOT", tmp_path)
    return os.getuid()


@pytest.mark.parametrize(
    ("size", "is_systems", "is_fault"), [(1 << 20, True, True), (1 << 19, True, False), (1 << 20, False, False)]
)
def test_full_disk_is_a_fault_only_if_the_system_has_filled_it(
    tmp_path, monkeypatch, full_disk, size, is_systems, is_fault
):
    (tmp_path / "log").write_bytes(os.urandom(size))
    monkeypatch.setattr(root_disk, "FIRST_ORDINARY_ID", full_disk + is_systems)
    assert bool(root_disk.faults()) is is_fault


@pytest.mark.parametrize("is_present", [False, True])
def test_ended_jobs_files_leave_a_full_disk_unless_its_user_is_still_there(
    tmp_path, monkeypatch, full_disk, is_present
):
    (tmp_path / "tmp").mkdir()
    (tmp_path / "kept").touch()
    (tmp_path / "tmp/link").symlink_to(tmp_path)
    monkeypatch.setattr(root_disk, "FIRST_ORDINARY_ID", 0)
    monkeypatch.setattr(root_disk, "has_process", lambda _uid: is_present)
    # Only root may call setpriv.
    monkeypatch.setattr(root_disk, "attempt", lambda command, timeout: subprocess.check_call(command[4:]))
    root_disk.clean_after_job(full_disk, os.getgid(), started=2**32)
    assert (tmp_path / "tmp/link").exists()
    root_disk.clean_after_job(full_disk, os.getgid(), started=0)
    assert ((tmp_path / "tmp/link").exists(), (tmp_path / "kept").exists()) == (is_present, True)


def test_slurm_numbers_mig_instances_after_the_whole_gpus():
    known = [{"uuid": "a", "minor": 2, "slices": [{}]}, {"uuid": "b", "minor": 0, "slices": [{}, {}]}, {"uuid": "c"}]
    assert job_gpus.uuids([0, 1, 2, 3], known) == ["c", "b", "b", "a"]


def test_shards_are_found_on_the_own_node():
    details = (
        "   Nodes=n1 CPU_IDs=0 Mem=9 GRES=shard:l40:1(1/4,0/4)\n   Nodes=n[2-3] CPU_IDs=0 Mem=9 GRES=shard:1(0/4,1/4)"
    )
    assert [job_gpus.numbers_of_shared(details, name) for name in ("n1", "n3", "n4")] == [[0], [1], None]
