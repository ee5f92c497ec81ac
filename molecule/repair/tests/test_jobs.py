"""Which jobs are requeued, and which are not."""

import pytest
from repair_site import NODES, Job, break_gpu, log_xid, mend, resets, set_switches, state, wait_for
from support import as_user, boot_id, root, try_as_user, wait_until

from lab import gpus

SLOW_HOOK = "/etc/slurm/hooks/epilog.d/00-slow"


@pytest.fixture(autouse=True)
def no_repairs(sound_cluster):
    for node in NODES:
        set_switches(node, repair=False)


def blind(node):
    """So that only the checks around a job can find the fault."""
    root("systemctl stop gpuhpc-health", node)


def test_job_is_requeued_three_times_and_loses_its_head_start_when_it_runs():
    job = Job("--gres=gpu:1 --nodelist=n2").await_run()
    priority = int(job.field("PriorityLong"))
    for restarts in range(4):
        job.await_run(restarts)
        wait_until(lambda: int(job.field("PriorityLong")) <= priority)
        log_xid(*job.gpu(), 119)
        wait_until(lambda run=restarts + 1: f"run {run} was" in job.field("admin_comment"))
        if restarts < 3:
            wait_until(lambda: int(job.field("PriorityLong")) > 4 * 10**9)
            mend("n2")
    assert "run 4 was not requeued, although GPU" in job.field("admin_comment")
    job.fail()
    job.await_state("FAILED")
    assert job.output.count("was requeued") == 3


@pytest.mark.parametrize(
    ("options", "node"),
    [
        ("--gres=gpu:1", "n2"),
        ("--gres=shard:2", "n3"),
        ("--gres=gpu:h200_nvl:1", "n4"),
        ("--gres=gpu:1 --array=7", "n1"),
    ],
)
def test_only_the_job_on_the_failed_gpu_is_requeued(options, node):
    first = "--gres=gpu:h200_nvl_3g.71gb:2" if node == "n4" else options
    jobs = [Job(f"--nodelist={node} --cpus-per-task=1 {each}").await_run() for each in (first, options)]
    # By what the job can open, which owes nothing to our note.
    seen = [as_user("ctl", f"srun --jobid={job.id} --overlap nvidia-smi -L") for job in jobs]
    [hit] = (job for job, listing in zip(jobs, seen, strict=True) if gpus.gpu_uuid(node, 1) in listing)
    break_gpu(node, 1, "ecc")
    wait_until(lambda: hit.field("RestartCnt") == "1", 60)
    [other] = (job for job in jobs if job is not hit)
    other.finish()
    assert other.field("RestartCnt") == "0"


def test_no_requeue_is_honoured():
    job = Job("--nodelist=n1 --gres=gpu:2 --no-requeue").await_run()
    log_xid("n1", 0, 119)
    wait_until(lambda: "was not requeued" in job.field("admin_comment"))
    job.fail()
    job.await_state("FAILED")


@pytest.mark.parametrize(("end", "outcome"), [("fail", "RUNNING"), ("cancel", "CANCELLED"), ("finish", "COMPLETED")])
def test_check_after_a_job_requeues_only_one_that_failed(end, outcome):
    job = Job("--gres=gpu:1 --exclude=n4").await_run()
    follower = Job(f"--dependency=afterok:{job.id}")
    node, index = job.gpu()
    blind(node)
    break_gpu(node, index, "ecc")
    as_user("ctl", f"scancel {job.id}") if end == "cancel" else getattr(job, end)()
    wait_for(node, f"drained gpuhpc health: GPU {index} has uncorrected")
    root("systemctl start gpuhpc-health", node)
    if end == "fail":
        job.await_run(1)
        assert follower.field("Reason") == "Dependency"
    job.await_state(outcome)


@pytest.fixture
def slow_epilog_on_n1():
    root(f"printf '#!/bin/sh\\nsleep 3\\n' > {SLOW_HOOK} && chmod +x {SLOW_HOOK}", "n1")
    yield
    root(f"rm {SLOW_HOOK}", "n1")


def test_failed_job_keeps_the_nodes_whose_epilog_was_sooner(slow_epilog_on_n1):
    job = Job("--nodelist=n1,n2 --gres=gpu:2").await_run()
    blind("n1")
    break_gpu("n1", 0, "ecc")
    job.fail()
    wait_until(lambda: job.field("RestartCnt") == "1")
    assert " nodes=n2 " in root(f"grep 'Created reservation=gpuhpc-requeue-{job.id}-1 ' /var/log/slurm/slurmctld.log")
    root("systemctl start gpuhpc-health", "n1")
    wait_until(lambda: int(job.field("PriorityLong")) > 4 * 10**9)
    mend("n1")
    job.await_run(1).finish()
    assert "No reservations" in root("scontrol show reservations")


def test_job_that_fails_by_itself_is_neither_requeued_nor_held():
    job, other = (Job("--nodelist=n1 --gres=gpu:1").await_run() for _job in range(2))
    log_xid(*other.gpu(), 119)
    log_xid(*job.gpu(), 31, "pid=7, name=python")
    job.fail()
    job.await_state("FAILED")
    assert (job.field("RestartCnt"), job.field("admin_comment")) == ("0", "(null)")


@pytest.mark.parametrize("requeue", [True, False])
def test_job_that_the_check_stops_is_not_held(requeue):
    blind("n1")
    set_switches("n1", requeue=requeue)
    break_gpu("n1", 0, "ecc")
    job = Job("--nodelist=n1 --gres=gpu:2")
    wait_until(lambda: (job.field("RestartCnt"), job.field("State")) == ("1", "PENDING"))
    root("systemctl start gpuhpc-health", "n1")
    wait_until(lambda: int(job.field("PriorityLong")) > 4 * 10**9)
    assert (state("n1"), job.output) == ("drained gpuhpc health: GPU 0 has uncorrected ECC errors", "")
    mend("n1")
    job.await_run(1).finish()
    assert job.output.startswith("gpuhpc: run 1 did not begin, because GPU 0 of n1")


def test_interactive_job_does_not_start_on_a_broken_gpu():
    blind("n1")
    break_gpu("n1", 0, "ecc")
    result = try_as_user("ctl", "srun --nodelist=n1 --gres=gpu:2 echo ran")
    assert (result.failed, result.stdout) == (True, "")


def test_without_the_switches_nothing_is_requeued_reset_or_rebooted():
    for node in ("n1", "n2"):
        set_switches(node, requeue=False)
    job, boots = Job("--nodelist=n1 --gres=gpu:2").await_run(), [boot_id(node) for node in ("n1", "n2")]
    log_xid("n1", 0, 79)
    break_gpu("n2", 0, "ecc")
    for node in ("n1", "n2"):
        wait_for(node, "drained gpuhpc health: ", 60)
    with pytest.raises(AssertionError):
        wait_until(lambda: job.field("RestartCnt") != "0" or "repair" in state("n2"), 60)
    job.fail()
    job.await_state("FAILED")
    assert ([boot_id(node) for node in ("n1", "n2")], resets("n2")) == (boots, [])
