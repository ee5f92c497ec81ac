import subprocess

from group_site import attempt, edited, running, shell, submit, succeed
from support import field, root, wait_until

from lab import hosts


def test_new_user_submits_as_soon_as_the_run_ends():
    partitions = {"all": {}, "theirs": {"AllowGroups": "vision"}}
    succeed("--tags=partitions", slurm_partitions=partitions)
    succeed("--tags=users", **edited("users_local", eve={"groups": ["vision"]}))
    result = attempt("eve", "srun --partition=theirs printenv SLURM_JOB_ACCOUNT")
    succeed("--tags=partitions")
    assert (result.stdout, "error" in result.stderr) == ("vision\n", False), result.stderr


def test_user_whom_no_run_has_seen_is_enrolled_at_the_first_job():
    for name in ("ctl", "big01", "small01"):
        root("id fay || useradd --uid 70000 --create-home --shell /bin/bash --password '*' fay", name)
    assert shell("fay", "srun printenv SLURM_JOB_ACCOUNT") == "unassigned"


def test_removed_user_starts_nothing_and_keeps_what_runs_until_the_admin_asks():
    script = "until [ -e go ]; do sleep 1; done; sbatch --wrap=true; scontrol release $(squeue --me -ho %F); sleep 3600"
    started = running("bob", "--gres=gpu:l40:2", script)
    queued, held = submit("bob", "--gres=gpu:l40:2 --array=1-2"), submit("bob", "--hold")
    without_bob = edited("users_local", bob=None)
    with subprocess.Popen([*hosts.ssh_command("ctl", "bob"), "sleep 900"], stdin=subprocess.DEVNULL) as session:
        run = succeed("--tags=users", **without_bob)
        assert f"bob is no longer a user, and the jobs {started} run on and the jobs {queued}" in run.text
        assert "bob is no longer a user, and still runs" in run.text
        root("touch /home/bob/go")
        wait_until(lambda: root(f"grep -c 'no longer a user\\|denied' /home/bob/slurm-{started}.out; true") > "2")
        assert (field(started, "State"), field(held, "Reason"), session.poll()) == ("RUNNING", "JobHeldUser", None)
        root(f"runuser -u bob -- scontrol requeue {started}")
        wait_until(lambda: field(started, "State") == "PENDING")
        assert set(root("squeue --noheader --user=bob --format=%Q").split()) == {"0"}

        succeed("--tags=users")
        root(f"scontrol update JobId={started} StartTime=now")
        wait_until(lambda: root("squeue --noheader --user=bob --states=RUNNING"), 90)

        succeed("--tags=users", users_end_jobs_of="bob", **without_bob)
        wait_until(lambda: session.poll() is not None and root("squeue --noheader --user=bob") == "")
    succeed("--tags=users")
    root("rm /home/bob/go")
