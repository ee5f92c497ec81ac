"""repair.yml, burn_in.yml, and what site.yml does with the settings."""

import re

import pytest
from repair_site import NODES, Job, await_return, break_gpu, events, mend, run, state, wait_for
from support import host, root

from lab import hosts

SHORT = {"burn_in_seconds": 2, "burn_in_matrix_size": 32}
# One file, so that both know the thread's GPU.
SIMULATED_LIBRARIES = "/usr/local/lib/libcuda.so.1 /usr/local/lib/libcublas.so"


def test_node_is_taken_out_by_hand_and_comes_back_up_to_date():
    job = Job("--nodelist=n1").await_run()
    assert "Nothing was changed" in run("repair", repair_reason="bad fan").text
    assert (run("repair", "--limit=n1", "--check", repair_reason="bad fan").status, state("n1")) == (0, "mixed")
    assert f"the jobs {job.id} run to their end" in run("repair", "--limit=n1", repair_reason='bad "fan"; $x').text
    assert state("n1") == "drained gpuhpc repair: taken out: bad 'fan'; $x"
    job.finish()
    root("rm /etc/slurm/hooks/prolog.d/30-health", "n1")
    assert run("repair", "--limit=n1", repair_return=True).status == 0
    await_return("n1")
    assert (host("n1").file("/etc/slurm/hooks/prolog.d/30-health").exists, events("n1")) == (True, ["drain", "return"])


def test_dead_node_is_taken_out_and_an_admins_drain_is_not_lifted():
    hosts.power("n1", False)
    result = run("repair", "--limit=n1", repair_reason="no power")
    hosts.power("n1", True)
    assert (result.status, state("n1")) == (0, "drained gpuhpc repair: taken out: no power")
    root("scontrol update NodeName=n1 State=DRAIN Reason=mine")
    assert "n1 stays out: it is held for 'mine'" in run("repair", "--limit=n1", repair_return=True).text
    assert state("n1") == "drained mine"


@pytest.fixture
def simulated_cuda():
    for node in NODES:
        root(f"install /etc/lab/copies.so /usr/local/lib/libcuda.so.1; ln {SIMULATED_LIBRARIES}; ldconfig", node)
    yield
    for node in NODES:
        root(f"rm {SIMULATED_LIBRARIES}; ldconfig", node)


def test_burn_in_names_what_is_slow_hot_or_wrong(simulated_cuda):
    break_gpu("n1", 0, "slow")
    break_gpu("n1", 1, "stuck-bit")
    break_gpu("n2", 0, "hot")
    break_gpu("n2", 1, "wrong")
    result = run("burn_in", **SHORT)
    verdicts = dict(re.findall(r"(n\d +\d) +NVIDIA H200 NVL +\S+ +\d+ C +([^'\"\n]*)", result.output))
    assert [re.sub(r"\d+", "N", verdict) for verdict in verdicts.values()] == [
        *("slow: its peers reach N TFLOPS", "wrong: N blocks of memory"),
        *("hot: its peers reach N C", "wrong: N rounds of products", "passed", "passed"),
    ]
    assert (result.status != 0, "not tested: it has MIG instances" in result.text) == (True, True)
    assert state("n1").startswith("drained gpuhpc repair: failed its burn-in: GPU 0 is slow")

    mend("n1")
    job = Job("--nodelist=n3").await_run()
    result = run("burn_in", "--limit=n1,n3", **SHORT)
    assert (result.status, "not tested: it runs jobs" in result.text, state("n3")) == (0, True, "mixed")
    wait_for("n1", "idle")
    job.finish()


def test_addresses_reach_no_output_and_switching_off_removes_the_services():
    result = run("site", "--tags=health", "--diff", "-vvv", health_webhook_format="slack")
    assert (result.status, "only-in-the-lab" in result.output, "admin@lab.invalid" in result.output) == (
        0,
        False,
        False,
    )
    assert host("ctl").file("/etc/gpuhpc/repair.json").mode == 0o600

    assert run("site", "--tags=health", health_enabled=False).status == 0
    left = (
        "ls /etc/gpuhpc /etc/systemd/system /etc/slurm/hooks/*.d 2> /dev/null | grep -E 'health|repair|restart'; true"
    )
    assert (root(left), root(left, "n1")) == ("", "/etc/slurm/hooks/health.d:")
    assert run("site").status == 0
    assert root("systemctl is-active gpuhpc-health", "n1") == "active"
