"""What drains a node, and what does not."""

import pytest
from repair_site import Job, break_gpu, check_health, log_xid, mend, run, set_switches, state, wait_for
from support import as_user, host, root, try_as_user, wait_until

DRAINED = "drained gpuhpc health: "
# No driver is behind the device file, so only its path can be opened.
HOLDER = "python3 -c \"import os, time; os.open('/dev/nvidia0', os.O_PATH); time.sleep(600)\""


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("pending-remap", "needs a reset to remap a row"),
        ("overheated", "is slowed down by heat"),
        ("power-brake", "is slowed down by the power brake"),
        ("narrow", "has 8 of 16 recorded PCIe lanes"),
        ("wants-reboot", "asks for a reboot"),
    ],
)
def test_lesser_fault_only_drains(fault, reason):
    job = Job("--nodelist=n1 --gres=gpu:2").await_run()
    break_gpu("n1", 1, fault)
    wait_until(lambda: check_health("n1").failed)
    assert state("n1") == f"{DRAINED}GPU 1 {reason}"
    job.fail()
    job.await_state("FAILED")
    assert job.field("RestartCnt") == "0"


def test_narrow_link_stays_a_fault_after_a_run_until_it_is_accepted():
    break_gpu("n1", 0, "narrow")
    assert (run("site", "--limit=n1", "--tags=slurm").status, state("n1")) == (
        0,
        f"{DRAINED}GPU 0 has 8 of 16 recorded PCIe lanes",
    )
    assert run("site", "--limit=n1", "--tags=slurm", slurm_accept_hardware="n1").status == 0
    wait_for("n1", "idle")
    mend("n1")
    assert run("site", "--limit=n1", "--tags=slurm").status == 0


def test_missing_reading_and_a_programs_own_xid_are_no_faults():
    break_gpu("n1", 0, "no-width")
    for code in (13, 31, 43):
        log_xid("n1", 0, code, "pid=7, name=python")
    assert (check_health("n1").rc, as_user("ctl", "srun --nodelist=n1 --gres=gpu:2 echo ran")) == (0, "ran")


def test_user_who_fills_run_drains_nothing():
    host("n1").run("mount -t tmpfs -o size=4k full /run/gpuhpc/job-gpus; cat /dev/zero > /run/gpuhpc/job-gpus/filler")
    result = try_as_user("ctl", "srun --nodelist=n1 --gres=gpu:2 echo ran")
    root("umount /run/gpuhpc/job-gpus", "n1")
    assert result.stdout == "ran\n"
    wait_for("n1", "idle")


def test_only_a_process_of_an_ended_job_is_left_over():
    Job("--nodelist=n1 --gres=gpu:2", f"echo run 0 on it; {HOLDER}").await_run()
    root(f"systemd-run --collect --unit=job_999 --uid=demo {HOLDER}", "n1")
    assert check_health("n1").rc == 0
    cgroup = root("ls -d /sys/fs/cgroup/freezer/slurm*/uid_$(id -u demo)", "n1") + "/job_999"
    root(f"mkdir {cgroup}; systemctl show --value --property=MainPID job_999 > {cgroup}/cgroup.procs", "n1")
    assert "GPU 0 is held by process" in check_health("n1").stderr
    root(f"systemctl stop job_999; rmdir {cgroup}", "n1")
    assert check_health("n1").rc == 0


def test_missing_share_drains_and_keeps_off_a_reboot():
    set_switches("n1", mounts=["/home", "/mnt/data"])
    break_gpu("n1", 0, "wants-reboot")
    wait_for("n1", f"{DRAINED}GPU 0 asks for a reboot; /mnt/data is not mounted")
    with pytest.raises(AssertionError):
        wait_for("n1", "drained gpuhpc repair", 60)
    root("mkdir -p /mnt/data && mount -t tmpfs data /mnt/data; rm /run/lab-wants-*", "n1")
    assert (check_health("n1").rc, host("n1").run("umount /mnt/data").rc) == (0, 0)


def test_check_before_a_job_holds_up_no_other():
    root("systemctl stop gpuhpc-health", "n1")
    break_gpu("n1", 0, "stuck")
    waiting = Job("--nodelist=n1 --gres=gpu:1 --cpus-per-task=1")
    wait_until(lambda: waiting.field("Reason") == "Prolog")
    assert as_user("ctl", "srun --nodelist=n1 --mem=100M echo ran") == "ran"
    assert waiting.field("Reason") == "Prolog"
    root("rm /run/lab-stuck-*", "n1")
    waiting.await_run().finish()
