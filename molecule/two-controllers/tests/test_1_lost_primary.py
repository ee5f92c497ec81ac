"""The primary loses its power, its storage or its peer."""

import re
import time

import pytest
import soak_model
from jobs_site import FOLDER, empty_the_queue, running
from pair_site import STORAGE, await_active, await_both, controller_in_charge, on_login, run, state_of
from support import host, node_state, ran_roles, root, summary, wait_until

from lab import hosts

# slurmctld saves its jobs every five seconds at most, and a node needs a moment to report an end.
UNSAVED_SECONDS = 8
STREAM = f"""
for number in $(seq 1000); do
    [ ! -e {FOLDER}/stop ] || exit 0
    id=$(sbatch --parsable --mem=50M --output=/dev/null --wrap="date +%s.%N >> {FOLDER}/ran-$number") &&
        echo "$number $id $(date +%s.%N)" >> {FOLDER}/returned
    sleep 0.5
done
"""
# It notes any other job that has its GPU, by a lock on the node.
SOLE_OWNER = f"flock --nonblock /tmp/gpu-$SLURM_STEP_GPUS sleep 600 || [ $? != 1 ] || touch {FOLDER}/shared-gpu"


def returned():
    rows = map(str.split, host("cpu").run(f"cat {FOLDER}/returned").stdout.splitlines())
    return [(number, job, float(when)) for number, job, when in rows]


def queue_after_health_checks():
    """Slurm runs them every five minutes."""
    time.sleep(10)
    for node in ("n1", "n2", "cpu"):
        host(node).check_output("/etc/slurm/hooks/health")
    # A requeued job would wait two minutes.
    host("cpu").run("squeue --noheader --states=PENDING --format=%i | xargs -I@ scontrol update JobId=@ StartTime=now")
    return on_login("squeue --noheader --format=%i").split()


def in_background(script):
    host("cpu").check_output("systemd-run --collect --unit=submitter --uid=demo --working-directory=/ sh -c %s", script)


def test_run_finds_nothing_to_do_and_says_which_is_active():
    result = run("site", "-v")
    assert not ran_roles(result)
    assert "ctl ok - - the active controller ctl2 ok - - the backup controller, standing by" in summary(result)


def test_primary_loses_its_power_under_a_stream_of_submissions():
    # A backup that has been active before is the harder case.
    assert run("failover").status == 0
    await_both()
    empty_the_queue()
    long_job = running("--gres=gpu:1 --nodelist=n1 --mem=100M")
    in_background(STREAM)
    wait_until(lambda: len(returned()) > 25, 120)
    hosts.cut_power("ctl")
    lost_at = time.time()
    wait_until(lambda: sum(when > lost_at + 2 for *_job, when in returned()) >= 5, 180)
    host("cpu").check_output(f"touch {FOLDER}/stop")
    pause = min(when for *_job, when in returned() if when > lost_at + 2) - lost_at
    wait_until(lambda: queue_after_health_checks() == [long_job], 300)

    odd = {}
    for number, _job, when in returned():
        starts = list(map(float, host("cpu").run(f"cat {FOLDER}/ran-{number}").stdout.split()))
        if len(starts) != 1:
            odd[number] = (len(starts), round(lost_at - (starts[0] if starts else when), 1))
    print(f"Commands worked again after {pause:.0f} s. Of {len(returned())} jobs, these did not run once: {odd}")
    assert pause < 60
    assert len({job for _number, job, _when in returned()}) == len(returned())
    assert [number for number, (_runs, age) in odd.items() if not -2 < age < UNSAVED_SECONDS] == []

    assert "ctl2 is the active controller" in run("status").text
    host("n2").check_output("systemctl stop slurmd && rm -r /var/spool/slurmd/conf-cache && systemctl start slurmd")
    job = on_login(
        "sbatch --parsable --output=/dev/null --nodelist=n2 --gres=gpu:1 --wrap='/etc/lab/gpu-load 600 \"9000 600:80\"'"
    )
    wait_until(lambda: re.search(r"use (7\d|80)%", host("cpu").run(f"gpuhpc job {job}").stdout), 180)
    assert "n2" in on_login("gpuhpc nodes")
    on_login(f"scancel {job}")

    wait_until(lambda: state_of(job) == "CANCELLED")
    soak_model.break_gpu("n2", 0, "pending-remap")
    wait_until(lambda: node_state("cpu", "n2").startswith("drained gpuhpc "), 120)
    wait_until(lambda: node_state("cpu", "n2") == "idle", 400)

    hosts.power("ctl", True)
    await_both()
    assert state_of(long_job) == "RUNNING"
    late = [job for _number, job, when in returned() if when > lost_at + 2]
    ended = f"sacct --noheader --allocations --parsable2 --format=State --jobs={','.join(late)}"
    wait_until(lambda: root(ended).split() == ["COMPLETED"] * len(late), 180)
    wait_until(
        lambda: "gpuhpc-usage=" in root(f"sacct --noheader --parsable2 --format=SystemComment --jobs={job}"), 180
    )


@pytest.fixture
def cut_from_peer(regain):
    peer = hosts.overlay()["ctl2"]["ansible_host"]
    yield lambda: root(f"ip route add blackhole {peer}")
    host("ctl").run(f"ip route delete blackhole {peer}; {regain}")


@pytest.mark.parametrize(
    ("lose", "regain"),
    [
        (f"mount -t tmpfs gone {STORAGE}", f"umount {STORAGE}"),
        (f"bindfs {STORAGE} {STORAGE} && pkill -STOP -x bindfs", f"pkill -KILL -x bindfs; umount --lazy {STORAGE}"),
    ],
    ids=["storage is gone", "storage hangs"],
)
def test_no_gpu_goes_to_two_jobs_when_the_primary_is_cut_from_its_peer_and_storage(cut_from_peer, lose, regain):
    root("apt-get install --yes --no-install-recommends bindfs")
    kept = running("--gres=gpu:1 --nodelist=n2 --mem=100M")
    time.sleep(UNSAVED_SECONDS)
    cut_from_peer()
    root(lose)
    # srun needs no storage, so the primary starts these without a trace.
    in_background(
        f"while [ ! -e {FOLDER}/stop ]; do srun -w n1 --gres=gpu:1 --mem=50M sh -c '{SOLE_OWNER}' & sleep 4; done"
    )
    wait_until(lambda: root("systemctl show --value --property=MainPID slurmctld") == "0", 30)
    assert controller_in_charge() == "ctl"
    await_active("ctl2")
    wait_until(lambda: on_login("squeue --noheader --states=RUNNING --nodelist=n1 --format=%i").count("\n") == 1, 180)
    wait_until(lambda: host("n1").run("pgrep --count --exact flock").stdout.strip() == "2", 180)
    host("cpu").check_output(f"touch {FOLDER}/stop")

    root(regain)
    wait_until(
        lambda: "is active and cannot be reached" in root("journalctl --unit=slurmctld --since=-20s --output=cat"), 90
    )
    assert controller_in_charge() == "ctl2"
    host("ctl").run(f"ip route delete blackhole {hosts.overlay()['ctl2']['ansible_host']}")
    await_both()
    assert (state_of(kept), host("cpu").file(f"{FOLDER}/shared-gpu").exists) == ("RUNNING", False)
