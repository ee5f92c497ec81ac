"""One user against the cluster."""

import re
import subprocess

import pytest
from jobs_site import directly, run, run_to_the_end, submit, try_as, try_to_submit
from support import field, host, node_state, root, wait_until

from lab import hosts

ODD_TEXT = [
    "--gres=$'shard:\\n0'",
    "--gres=$'gpu:\\n1'",
    "--gres=gpu:$(printf '0%.0s' {1..5000})1",
    "--nodelist=$'n1\\nn2' --nodes=2",
    "--exclude='n[+1]'",
    "--account=$'a|b\\n7|x\\xff'",
    "--job-name=$'x\\nJobId=1|\\xff' --comment=$'\\n|'",
    "--exclude=$(printf 'n1,%.0s' {1..30000})n1 --gres=gpu:1",
]


def test_no_text_in_a_job_breaks_a_playbook_or_the_sync_of_accounts():
    accepted = [options for options in ODD_TEXT if try_to_submit(f"--hold {options}").rc == 0]
    assert set(accepted) >= {ODD_TEXT[0], ODD_TEXT[5], ODD_TEXT[6]}
    root("gpuhpc-node enrol")
    assert run("status").status == run("backup", backup_dest="").status == 0
    changed = run("site", "--tags=partitions", slurm_partitions={"all": {"MaxTime": "9-0"}})
    assert (changed.status, "could not be rehearsed" in changed.text) == (0, False)
    assert run("site").status == 0
    assert root("squeue --noheader --format=%t").split() == ["PD"] * len(accepted)


@pytest.mark.parametrize("filler", ["seq 999999 | xargs touch", "cat /dev/zero > big"], ids=["inodes", "blocks"])
def test_full_scratch_disk_stops_no_other_job_and_needs_no_admin(filler):
    def on_n1(user, script):
        result = try_as(user, f"srun --nodelist=n1 bash -c '{script}'")
        assert result.rc == 0, result.stderr
        return result.stdout.strip()

    assert "No space left" in on_n1("bob", f"cd $USER_SCRATCH && ({filler}) 2>&1 | tail -1")
    assert on_n1("ada", "echo data > $(mktemp) && echo ${TMPDIR:-/tmp}") == "/tmp"
    on_n1("bob", "find $USER_SCRATCH -mindepth 1 -delete")
    assert "/gpuhpc/jobs/" in on_n1("ada", "echo $TMPDIR")
    assert not node_state("ctl", "n1").startswith("drained")


@pytest.fixture
def capped():
    one = {"groups": ["all"], "max_gpus_per_job": 1}
    directly(
        cluster={
            "partitions": {
                "one": one,
                "two": {"max_gpus_per_job": 2},
                "cpu": {**one, "Nodes": "cpu"},
                "whole": {**one, "OverSubscribe": "EXCLUSIVE"},
            }
        }
    )
    yield
    root("scancel --user=demo")
    assert "refusal" not in directly(cluster={"partitions": {"all": {}}})


@pytest.mark.parametrize(
    ("options", "changes"),
    [
        ("--ntasks=2 --overcommit", ["TresPerTask=gres/gpu=1"]),
        ("--partition=cpu --exclusive", ["Partition=one Features=ada"]),
        ("--partition=cpu --exclusive", ["AdminComment=none", "Partition=one Features=ada"]),
        ("--gres=gpu:1", ["Partition=whole"]),
        ("--gres=gpu:1 --nodelist=n1", ["ReqNodeList=n1,n2"]),
    ],
)
@pytest.mark.usefixtures("capped")
def test_no_update_takes_a_job_past_its_cap(options, changes):
    job = submit(f"--hold {options}")
    results = [try_as("demo", f"scontrol update JobId={job} {change}") for change in changes]
    assert re.search("Too many GPUs|Submit it anew", results[-1].stderr)
    run_to_the_end(job)
    assert re.findall(r"gres/gpu=(\d+)", field(job, "tres-alloc")) in ([], ["1"])


@pytest.mark.parametrize(
    ("options", "change"),
    [
        ("--partition=cpu", "Partition=one"),
        ("--gres=gpu:1", "Partition=two TimeLimit=5"),
        ("--partition=two --gres=gpu:1", "TresPerNode=gres/gpu:2"),
        ("--gres=gpu:1", "ReqNodeList=n2"),
    ],
)
@pytest.mark.usefixtures("capped")
def test_update_within_the_cap_is_allowed(options, change):
    job = submit(f"--hold {options}")
    # For a user without an association, slurmctld may answer a move with an errno left over from other work.
    wait_until(lambda: try_as("demo", f"scontrol update JobId={job} {change}").rc == 0, 10)
    run_to_the_end(job)


def test_replaced_key_logs_in_no_more_however_the_user_saved_the_file(tmp_path):
    def give(name):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / name], check=True)
        users = {
            "ada": {"groups": ["physics"], "ssh_keys": [(tmp_path / f"{name}.pub").read_text().strip()]},
            "bob": {},
        }
        assert run("site", "--limit=ctl", "--tags=users", users_local=users).status == 0

    def logs_in(name):
        options = ["-F", "/dev/null", "-i", tmp_path / name, *hosts.SSH_OPTIONS.split(), "-o", "BatchMode=yes"]
        return (
            subprocess.run(["ssh", *options, f"ada@{hosts.overlay()['ctl']['ansible_host']}", "true"]).returncode == 0
        )

    give("old")
    assert try_as("ada", r"sed -i 's/$/\r/' ~/.ssh/authorized_keys && truncate -s -2 ~/.ssh/authorized_keys").rc == 0
    assert logs_in("old")
    give("new")
    assert (logs_in("old"), logs_in("new")) == (False, True)


def test_process_with_a_steps_title_is_no_job():
    host("n1").run(
        """systemd-run --unit=fake --uid=bob bash -c 'exec -a "slurmstepd: [77.0]" bash -c "sleep 60; true"'"""
    )
    finder = "import sys; sys.path[:0] = ['/usr/local/sbin/gpuhpc-node']; from gpuhpc._slurm import step_processes as s"
    job = submit("--nodelist=n1")
    root(f"until [ -e /home/test-jobs/{job}.started ]; do sleep 0.2; done")
    assert root(
        f'python3 -c "{finder}; print(*s.running_jobs())"; pgrep -u bob -cf slurmstepd; systemctl stop fake', "n1"
    ).split() == [job, "1"]
