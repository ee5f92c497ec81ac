"""A GPU fails under a training run, and nobody helps."""

import functools
import re
import shlex
from pathlib import Path

import pytest
from repair_site import Job, await_return, events, lose_gpu, received, wait_for
from support import SLURM_VERSION, as_user, boot_id, put, root, wait_until

from lab import gpus

TRAIN = """echo "run ${SLURM_RESTART_COUNT:-0} on $SLURM_JOB_NODELIST"
mkdir -p $SLURM_JOB_ID.run
HEAD=$SLURMD_NODENAME srun --kill-on-bad-exit /opt/pytorch/bin/python train.py $SLURM_JOB_ID.run"""
# slurmstepd cannot collect a process whose tracer never does, just as it cannot end one that hangs in the driver.
TRACER = (
    "import ctypes, sys, time; assert not ctypes.CDLL(None).ptrace(0x4206, int(sys.argv[1]), 0, 0); time.sleep(3600)"
)


def train(manner):
    put("ctl", "train.py", (Path(__file__).parents[1] / "train.py").read_text())
    return Job("--nodes=2 --ntasks-per-node=1 --gres=gpu:2 --mem=2G --exclude=n4", f"{TRAIN} {manner}")


def make_unkillable(node, pattern):
    process = f"$(pgrep --newest --full --uid demo '{pattern}')"
    root(f"systemd-run --collect --unit=lab-tracer python3 -c {shlex.quote(TRACER)} {process}", node)


def result_of(job):
    job.await_state("COMPLETED", 300)
    return re.search(r"^result .*", job.output, re.MULTILINE)[0]


@pytest.fixture(scope="module")
def undisturbed():
    """Called in a test, once the cluster is sound."""
    return functools.cache(lambda: result_of(train("crash")))


@pytest.mark.parametrize("manner", ["crash", "hang", "unkillable"])
def test_job_goes_on_and_its_node_comes_back(undisturbed, manner):
    expected, job = undisturbed(), train(manner)
    job.await_state("RUNNING")
    # Early, or the scheduler's pass for it could fall between the crash and the epilog that keeps the nodes.
    waiting = Job("--nodes=2 --gres=gpu:2 --exclude=n4")
    node = root(f"scontrol show hostnames {job.field('NodeList')}").split()[manner != "hang"]
    boot = boot_id(node)
    wait_until(lambda: "step 3" in job.output, 180)
    lose_gpu(node, 1)
    if manner == "unkillable":
        make_unkillable(node, "bin/python [t]rain.py")
    wait_until(lambda: job.field("RestartCnt") == "1", 60)

    job.await_run(1)
    assert (node in root(f"scontrol show hostnames {job.field('NodeList')}"), waiting.output) == (False, "")
    assert result_of(job) == expected
    before, after = job.output.split(
        f"gpuhpc: run 1 was requeued (1 of 3 times), because GPU 1 of {node} ({gpus.gpu_uuid(node, 1)}) failed"
    )
    assert ("step 0\n" in before, "step 0\n" in after) == (True, False)
    assert as_user("ctl", f"stat --format=%U {job.id}.out") == "demo"

    await_return(node)
    assert boot_id(node) != boot
    assert (events(node), len(received())) == (["drain", "repair", "return"], 3)
    wait_until(lambda: len(received("mail")) == 3)
    waiting.await_run().finish()
    assert "No reservations" in root("scontrol show reservations")

    history = root(f"gpuhpc-node gpu-history {node}")
    assert all(text in history for text in ("serial number: LAB", "Xid 79 on the GPU at 0000:11:00", "then a reboot"))
    assert gpus.gpu_uuid(node, 0) not in history


def test_slurms_own_reason_counts_as_ours_and_the_other_job_runs_to_its_end():
    job, other = (Job("--nodelist=n1 --gres=gpu:1").await_run() for _job in range(2))
    make_unkillable("n1", f"[j]ob0*{job.id}/slurm_script")
    lose_gpu(*job.gpu())
    if not SLURM_VERSION.startswith("24."):
        # Slurm 26.05 waits for such a step without a word.
        job.await_state("COMPLETING")
        root(f"scontrol update NodeName=n1 State=DRAIN Reason='Kill task failed (JobId={job.id} StepId=batch)'")
    wait_until(lambda: "reason set to: Kill task failed" in root("tail -n 60 /var/log/slurm/slurmctld.log"), 180)
    wait_for("n1", "drained gpuhpc health: ")
    assert (other.field("State"), other.field("RestartCnt")) == ("RUNNING", "0")
    other.finish()
    await_return("n1")
    job.await_run(1).finish()
    wait_for("n1", "idle")
