"""The controller dies with its node, and both are back within seconds."""

import pytest
from support import as_user, host, node_state, wait_until

from lab import hosts


def root(script):
    return host("md01").check_output(script)


def job(number):
    return root(f"squeue --noheader --states=all --jobs={number} --Format=State,RestartCnt").split()


def start(command):
    as_user("md01", f"{command} --job-name=doomed")
    wait_until(lambda: root("squeue --noheader --name=doomed --format=%T") == "RUNNING")
    return root("squeue --noheader --name=doomed --format=%i")


def crash():
    # This makes Slurm save its state.
    root("scontrol reconfigure")
    hosts.crash("md01")
    wait_until(lambda: "SlurmdStartTime=2" in host("md01").run("scontrol show node md01").stdout, 120)


@pytest.fixture(autouse=True)
def free_node():
    yield
    root("scancel --name=doomed")
    wait_until(lambda: not root("squeue --noheader"))


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        ("sbatch --wrap='sleep 3600'", ["PENDING", "1"]),
        ("sbatch --no-requeue --wrap='sleep 3600'", ["NODE_FAIL", "0"]),
        ("salloc --no-shell", ["NODE_FAIL", "0"]),
    ],
)
def test_job_that_died_with_the_machine_frees_its_gpu(command, outcome):
    number = start(f"{command} --gres=gpu:1")
    crash()
    assert job(number) == outcome
    assert as_user("md01", "srun --gres=gpu:1 --immediate=30 hostname") == "md01"


def test_drain_and_its_reason_outlive_the_crash():
    number = start("salloc --no-shell")
    root("scontrol update NodeName=md01 State=DRAIN Reason='bad fan'")
    crash()
    assert (job(number), node_state("md01", "md01")) == (["NODE_FAIL", "0"], "drained bad fan")
    root("scontrol update NodeName=md01 State=UNDRAIN")
    wait_until(lambda: node_state("md01", "md01") == "idle")


def test_live_job_is_spared_by_a_node_that_has_not_looked_yet():
    number = start("sbatch --wrap='sleep 3600'")
    root("rm /run/gpuhpc/looked-for-lost-jobs && systemctl restart slurmd")
    wait_until(lambda: host("md01").file("/run/gpuhpc/looked-for-lost-jobs").exists)
    assert as_user("md01", f"srun --jobid={number} --overlap hostname") == "md01"
    assert job(number) == ["RUNNING", "0"]
