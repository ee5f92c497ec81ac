"""A node's repair, its limits, and a power cut in each step."""

import pytest
from repair_site import (
    NODES,
    REPAIR_SECONDS,
    Job,
    await_return,
    break_gpu,
    cut_power,
    events,
    mend,
    received,
    resets,
    run,
    state,
    wait_for,
)
from support import as_user, boot_id, host, root, wait_until

from lab import gpus

REPAIR = "drained gpuhpc repair: "
WHOLE_STORY = ["drain", "repair", "return"]


def test_reset_restores_mig_while_the_receivers_are_dead():
    root("systemctl stop lab-receivers")
    boot, slices = boot_id("n4"), root("nvidia-smi -L", "n4")
    break_gpu("n4", 0, "wants-reset")
    wait_for("n4", f"{REPAIR}under way: a reset for GPU 0 asks for a reset")
    wait_for("n4", "idle")
    assert (resets("n4"), boot_id("n4"), root("nvidia-smi -L", "n4")) == ([gpus.bus_id(0)], boot, slices)
    assert "MIG 3g.71gb" in as_user("ctl", "srun --gres=gpu:h200_nvl_3g.71gb:1 nvidia-smi -L")
    # A power cut loses the journal's last minutes.
    log = root("journalctl --unit=gpuhpc-repair")
    assert ("takes no event" in log, "only-in-the-lab" in log, "lab.invalid" in log) == (True, False, False)

    cut_power("ctl")
    await_return("n4")
    assert events("n4") == WHOLE_STORY


def test_one_node_at_a_time_and_a_reboot_where_no_reset_works():
    boot, seen = boot_id("n3"), set()
    for node in ("n1", "n3"):
        break_gpu(node, 1, "ecc")

    def both_are_back():
        seen.add(root("sinfo --noheader --Node --format='%T %E' | grep -cE 'maint|under way'; true"))
        return events("n1") == events("n3") == WHOLE_STORY

    wait_until(both_are_back, 2 * REPAIR_SECONDS)
    assert (seen, boot_id("n3") != boot) == ({"0", "1"}, True)


def test_fault_on_most_nodes_stops_all_repair():
    for node in NODES[:3]:
        break_gpu(node, 1, "ecc")
    wait_until(lambda: events(None) == ["halt"], 90)
    with pytest.raises(AssertionError):
        wait_until(lambda: any(event["event"] == "repair" for event in received()), 50)
    assert (events(None), [resets(node) for node in NODES]) == (["halt"], [[]] * 4)


def test_repair_that_fails_is_not_tried_again_until_the_admin_has_mended_it():
    break_gpu("n1", 0, "ecc", lasting=True)
    wait_for("n1", f"{REPAIR}failed: after a reset and a reboot: GPU 0 has uncorrected ECC errors")
    result = run("repair", "--limit=n1", repair_return=True)
    assert (result.status != 0, "n1 stays out: GPU 0 has uncorrected" in result.text) == (True, True)
    mend("n1")
    assert state("n1").startswith(f"{REPAIR}failed")
    assert run("repair", "--limit=n1", repair_return=True).status == 0
    await_return("n1")
    assert (events("n1"), len(resets("n1"))) == (["drain", "repair", "failure", "return"], 1)


def test_node_that_fails_its_validation_takes_no_job():
    root("printf '#!/bin/sh\\nexit 1\\n' | install /dev/stdin /etc/slurm/hooks/task-prolog.d/99-lab", "n1")
    try:
        break_gpu("n1", 0, "pending-remap")
        wait_for("n1", "drained")
        job = Job("--nodelist=n1")
        wait_for("n1", f"{REPAIR}failed: its validation")
        assert (job.field("State"), job.field("RestartCnt")) == ("PENDING", "0")
    finally:
        root("rm /etc/slurm/hooks/task-prolog.d/99-lab", "n1")


def test_gpu_that_fails_three_times_stays_out_until_it_is_reinstated():
    uuid = gpus.gpu_uuid("n2", 0)
    for count in (1, 2):
        break_gpu("n2", 0, "ecc")
        wait_until(lambda count=count: events("n2") == WHOLE_STORY * count, REPAIR_SECONDS)
        wait_until(lambda: "gpuhpc-incident" not in root("scontrol show node n2"))
    break_gpu("n2", 0, "ecc")
    wait_for("n2", f"{REPAIR}retired: {uuid} has failed 3 times in a week")
    wait_until(lambda: events("n2")[6:] == ["drain", "retirement"])
    assert root(f"gpuhpc-node gpu-history {uuid}").count("uncorrected ECC errors") == 4

    mend("n2")
    root("scontrol update NodeName=n2 State=RESUME")
    wait_for("n2", f"{REPAIR}retired")
    assert f"gpuhpc-node reinstate {uuid}" in run("repair", "--limit=n2", repair_return=True).text
    root(f"gpuhpc-node reinstate {uuid}")
    assert (run("repair", "--limit=n2", repair_return=True).status, len(resets("n2"))) == (0, 2)
    wait_for("n2", "idle")


def test_admins_drain_and_comment_stay_and_servers_are_not_rebooted():
    root("scontrol update NodeName=n1 State=DRAIN Reason='bad fan' Comment='rack 4'")
    root("systemd-run --collect --unit=nfs-server sleep 600", "n2")
    boots = [boot_id(node) for node in ("n1", "n2")]
    for node in ("n1", "n2"):
        break_gpu(node, 0, "wants-reboot")
    wait_for("n2", f"{REPAIR}failed: it needs a reboot, and is an NFS server")
    assert ([boot_id(node) for node in ("n1", "n2")], state("n1")) == (boots, "drained bad fan")
    root("systemctl stop nfs-server", "n2")
    mend("n1")
    wait_until(lambda: root("scontrol show node n1").split("Comment=")[1].strip() == "rack 4")
    assert state("n1") == "drained bad fan"


def test_admin_who_steps_in_ends_the_repair():
    break_gpu("n1", 0, "ecc", "slow-reset")
    wait_until(lambda: resets("n1"), REPAIR_SECONDS)
    root("scontrol update NodeName=n1 State=DRAIN Reason=mine")
    root("rm /run/lab-slow-reset-*", "n1")
    wait_until(lambda: "gpuhpc-incident" not in root("scontrol show node n1"))
    assert (state("n1"), root("systemctl is-active slurmd", "n1")) == ("drained mine", "active")


@pytest.mark.parametrize(
    ("step", "name"),
    [
        ("waiting", "ctl"),
        ("waiting", "n1"),
        ("reset", "n1"),
        ("reset", "ctl"),
        ("reboot", "n1"),
        ("trial", "n1"),
        ("trial", "ctl"),
    ],
)
def test_power_cut(step, name):
    hook = "/etc/slurm/hooks/prolog.d/00-lab"
    if step == "trial":
        root(f"printf '#!/bin/sh\\nrm $0; touch /run/lab-reached; sleep 15\\n' | install /dev/stdin {hook}", "n1")
    if step == "reboot":
        root("systemd-run --collect --property=ExecStop='/bin/sleep 60' --remain-after-exit true", "n1")
    break_gpu("n1", 0, *{"reset": ("ecc", "slow-reset"), "reboot": ("wants-reboot",)}.get(step, ("ecc",)))
    is_reached = {
        "waiting": lambda: events("n1"),
        "reset": lambda: resets("n1"),
        "reboot": lambda: not boot_id("n1"),
        "trial": lambda: host("n1").file("/run/lab-reached").exists,
    }
    wait_until(is_reached[step], REPAIR_SECONDS)
    # Only a crash in the very moment of its sending repeats an event.
    wait_until(lambda: "webhook" not in root("cat /var/lib/gpuhpc/records/repairs.json"))
    cut_power(name)
    root("rm -f /run/lab-slow-reset-* /run/lab-reached", "n1")
    await_return("n1")
    # That boot is the cure.
    assert events("n1") == (["drain", "return"] if (step, name) == ("waiting", "n1") else WHOLE_STORY)
    assert as_user("ctl", "srun --nodelist=n1 --gres=gpu:2 echo ran") == "ran"


def test_scontrol_reboots_a_node():
    boot = boot_id("n2")
    root("scontrol reboot ASAP nextstate=RESUME n2")
    wait_until(lambda: boot_id("n2") not in ("", boot), REPAIR_SECONDS)
    wait_for("n2", "idle")


def test_validation_job_that_a_power_cut_left_fails_no_node():
    root("systemctl stop gpuhpc-repair")
    held = "ReservationName=gpuhpc-repair-n2 Nodes=n2 Users=root StartTime=now Duration=60 Flags=MAINT"
    root(f"scontrol create reservation {held}")
    root("salloc --no-shell --job-name=validate --reservation=gpuhpc-repair-n2 --gres=gpu:2")
    root("systemctl start gpuhpc-repair")
    wait_until(lambda: "gpuhpc-repair" not in root("scontrol show reservations"), 120)
    wait_for("n2", "idle", 30)
