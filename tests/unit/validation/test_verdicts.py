"""Validation must fail when a cluster is wrong, which no healthy lab shows."""

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.runner import Result
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm.slurmctld import NodeState, parse_nodes
from ansible_collections.gpuhpc.cluster.plugins.module_utils._validation import validation, validation_results

RECORDED = [{"uuid": "GPU-a", "minor": 1}, {"uuid": "GPU-b", "minor": 0}]
CONFINED = {"cores": True, "memory": True, "devices": True}
NO_GPU = {"open_minors": [], "usable_cpus": 1, "allocated_cpus": 1, "memory_limit_mb": 256, "allocated_memory_mb": 256}
ONE_GPU = {"open_minors": [1], "listed_uuids": ["GPU-a"]}
ALL_GPUS = {"listed_uuids": ["GPU-b", "GPU-a"], "cuda": {"stage": "correct"}, "pytorch": {"stage": "correct"}}


@pytest.mark.parametrize(
    ("one", "all_", "not_passed"),
    [
        ({}, {}, {}),
        ({"listed_uuids": ["GPU-b"]}, {}, {"nvidia-smi": "FAILED"}),
        ({"listed_uuids": ["GPU-a", "GPU-b"], "open_minors": [0, 1]}, {}, {"nvidia-smi": "FAILED"}),
        ({}, {"listed_uuids": ["GPU-a"]}, {"GPUs": "FAILED"}),
        ({}, {"cuda": {"stage": "failed", "detail": "x"}}, {"CUDA": "FAILED"}),
        ({}, {"cuda": {"stage": "held back"}}, {"CUDA": "not run"}),
        ({}, {"pytorch": {"stage": "absent", "detail": "x"}}, {"PyTorch": "not run"}),
    ],
)
def test_gpus(one, all_, not_passed):
    row = validation_results.of_gpus(RECORDED, {**ONE_GPU, **one}, {**ALL_GPUS, **all_}, "")
    assert {check: verdict.result for check, verdict in row.items() if verdict.result != "passed"} == not_passed


@pytest.mark.parametrize(
    ("leak", "kind"),
    [
        ({"open_minors": [0]}, "devices"),
        ({"usable_cpus": 8}, "cores"),
        ({"memory_limit_mb": None}, "memory"),
        ({"memory_limit_mb": 9000}, "memory"),
    ],
)
def test_leak_fails_unless_the_site_switched_that_confinement_off(leak, kind):
    assert validation_results.of_confinement({**NO_GPU, **leak}, ONE_GPU, CONFINED) == (
        "FAILED",
        f"a job could use {kind} that it did not get",
    )
    assert validation_results.of_confinement({**NO_GPU, **leak}, ONE_GPU, {**CONFINED, kind: False}).result == "not run"


def test_worlds_of_one_fail():
    assert validation_results.of_mpi("rank 0 of 1 on a\nrank 0 of 1 on b\n", 2).result == "FAILED"


@pytest.mark.parametrize(("sums", "result"), [((3, 3), "passed"), ((2, 4), "FAILED"), ((3, 2), "FAILED")])
def test_a_whole_world_passes_only_with_the_right_sum(sums, result):
    output = "rank 1 of 2 on b has the sum {}\nrank 0 of 2 on a has the sum {}\n".format(*sums)
    assert validation_results.of_mpi(output, 2).result == result


def test_a_driver_without_nvidia_smi_is_no_failure():
    row = validation_results.of_gpus(RECORDED, ONE_GPU, {**ALL_GPUS, "listed_uuids": [], "has_nvidia_smi": False}, "")
    assert [verdict.result for verdict in row.values()] == ["not run", "not run", "passed", "passed"]


def test_a_reason_cannot_pose_as_a_field():
    listing = (
        "NodeName=n1 Arch=x86_64\n   State=IDLE+DRAIN Weight=1\n   Partitions=a,b\n   SlurmdStartTime=None\n"
        "   Reason=was State=DOWN [root@2026-01-01T00:00:00]\n"
    )
    assert parse_nodes(listing) == {"n1": NodeState(frozenset({"IDLE", "DRAIN"}), "was State=DOWN", False, ("a", "b"))}


def test_cause_of_a_failed_world_outlasts_slurms_dump_of_pmix(monkeypatch):
    dump = "slurmstepd: error: mpi/pmix_v4: pmixp_coll_ring_log: n1 [1]: pmixp_coll_ring.c:822: wait contrib: n2\n"
    stderr = f"Fatal error in internal_Finalize\n{dump * 40}srun: error: n1: task 1: Exited with exit code 15\n"
    monkeypatch.setattr(validation, "attempt", lambda *_, **__: Result(15, "", stderr))
    verdict = validation.Validator("demo", {"mpi": ""}, "", "", "pmix").check_mpi([], 2)
    assert verdict == validation_results.failed(
        "Fatal error in internal_Finalize srun: error: n1: task 1: Exited with exit code 15"
    )
