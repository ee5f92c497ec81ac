"""What a new configuration does to the jobs, as a throwaway slurmctld shows it."""

import re

import pytest
from jobs_site import (
    directly,
    empty_the_queue,
    fingerprint,
    forget_ended_jobs,
    run,
    run_to_the_end,
    running,
    submit,
    try_as,
)
from support import field, host, root, wait_until

LEFT_BEHIND = "ls /run | grep -c gpuhpc-rehearsal; pgrep --count --exact slurmctld; true"
PLAIN = {"slurm_conf": {}, "partitions": {"all": {}}, "extra_files": {}}


@pytest.fixture(autouse=True)
def plain_settings():
    yield
    empty_the_queue()
    assert "refusal" not in directly(cluster=PLAIN)
    # After a reconfigure, the old process takes a moment to end.
    wait_until(lambda: root(LEFT_BEHIND).split() == ["0", "1"], 20)


def queued():
    return int(root("squeue --noheader --array | wc -l"))


def queue_separate_jobs(count):
    """An update of some tasks makes each a job of its own, far sooner than sbatch would."""
    array = submit(f"--hold --array=0-{count - 1}")
    root(f"scontrol update JobId={array}_[1-{count - 1}] Comment=own")
    return array


def test_removing_max_job_count_is_refused_until_the_loss_is_accepted():
    directly(cluster={"slurm_conf": {"MaxJobCount": 50000, "MaxArraySize": 20001}})
    array = queue_separate_jobs(20000)
    before = fingerprint()
    refusals = [run("site", "--limit=ctl", "--tags=slurm", *options) for options in (["--check"], [])]
    ids = [re.search(r"slurm_accept_job_loss=([\d,-]+)", each.text)[1] for each in refusals]
    for each in refusals:
        assert (each.status != 0, "could not be rehearsed" in each.text) == (True, False)
        assert re.search(r"MaxJobCount 50000 to unset.* of demo would vanish", each.text)
    assert (ids[0], queued(), fingerprint()) == (ids[1], 20000, before)

    # Ended jobs count too.
    root(f"scancel {array}_[0-10099]")
    assert "would vanish" in directly(cluster=PLAIN, check=True)["refusal"]
    later = submit("--hold")
    assert directly(cluster=PLAIN, accept=ids[0])["lost_jobs"].endswith(later)
    accepted = run("site", "--limit=ctl", "--tags=slurm", slurm_accept_job_loss=f"{ids[0]},{later}")
    assert (accepted.status, "As accepted" in accepted.text) == (0, True)
    empty_the_queue()
    forget_ended_jobs()


def test_rehearsal_alone_finds_max_job_count_with_accounting_and_under_a_stream_of_submissions():
    assert "accounting_storage/slurmdbd" in root("scontrol show config")
    queue_separate_jobs(300)
    stream = "while [ ! -e /run/stream-ends ]; do sbatch --parsable --hold --wrap=true || echo failed; sleep 0.1; done"
    root(
        "rm -f /run/stream-ends; "
        f"systemd-run --unit=stream --uid=demo -p StandardOutput=truncate:/run/stream sh -c '{stream}'"
    )
    answer = directly(cluster={"slurm_conf": {"MaxJobCount": 200}}, off=["rules"])
    harmless = directly(cluster={"slurm_conf": {"KillWait": 50}}, off=["rules"])
    root("touch /run/stream-ends")
    wait_until(lambda: not host("ctl").service("stream").is_running)
    assert re.search(r"The jobs [\d,-]+ of demo would vanish\.", answer["refusal"])
    assert (harmless["changed"], harmless["rehearsed"], harmless["warnings"]) == (True, True, [])
    streamed = [line for line in root("cat /run/stream").splitlines() if not line.startswith("sbatch:")]
    assert ("failed" in streamed, queued()) == (False, 300 + len(streamed))
    empty_the_queue()
    forget_ended_jobs()


@pytest.mark.parametrize(
    ("options", "before", "after"),
    [
        ("--licenses=solver:2", {"slurm_conf": {"Licenses": "solver:2"}}, {"slurm_conf": {"Licenses": "solver:1"}}),
        ("--time=2-0", {"partitions": {"all": {"MaxTime": "2-0"}}}, {"partitions": {"all": {"MaxTime": "1-0"}}}),
        ("--nodes=2", {}, {"partitions": {"all": {"MaxNodes": 1}}}),
        ("", {}, {"partitions": {"all": {"AllowGroups": "physics"}}}),
        ("--mem=4G", {}, {"partitions": {"all": {"MaxMemPerNode": 1000}}}),
        ("--cpus-per-task=6", {}, {"partitions": {"all": {"MaxCPUsPerNode": 4}}}),
        ("--constraint=ada", {}, {"partitions": {"all": {"Nodes": "n2,cpu"}}}),
        ("--gpus-per-task=h200_nvl:1 --ntasks=2", {}, {"partitions": {"all": {"Nodes": "n1,cpu"}}}),
        ("--nodelist=cpu", {}, {"partitions": {"all": {"Nodes": "n[1-2]"}}}),
        ("", {}, {"partitions": {"all": {"DefMemPerCPU": 99000}}}),
    ],
)
def test_rehearsal_alone_finds_a_job_that_could_never_start(options, before, after):
    directly(cluster=before)
    job, files = submit(f"--begin=now+1hour {options}"), fingerprint()
    answer = directly(cluster=after, off=["rules"])
    assert f"The jobs {job} of demo could never start" in answer["refusal"]
    assert fingerprint() == files
    run_to_the_end(job)


SPELLINGS = [
    *("", "--gpus=2", "--gres=gpu:l40:1 -c2 --mem=12G", "-n4 --mem-per-cpu=100", "-n12", "-N1 -n8 --mem=15000M"),
    *(
        "-N2 --ntasks-per-node=2 --gpus-per-task=1",
        "--gpus-per-socket=1 --sockets-per-node=1",
        "-N1-3 -w n1",
        "--mem=0",
    ),
    *("-n2 --ntasks-per-gpu=1", "--gres=gpu --mem-per-gpu=1G --cpus-per-gpu=2", "--overcommit -n40 -N1", "-N2 -x cpu"),
    *("--exclusive --time-min=5 -t10 --tmp=10", "-C '[ada*1&hopper*1]' -N2", "--array=1-3", "-n1 : -n1 --gpus=1"),
]


# Slurm fills in a partition's defaults only for a job that is not held.
@pytest.mark.parametrize("delay", ["--hold", "--begin=now+1hour"])
def test_rehearsal_can_spell_every_request(delay):
    for options in SPELLINGS:
        submit(f"{delay} {options}")
    jobs = root("squeue --noheader --Format=JobID: --sort=i").split()
    harmless = directly(cluster={"partitions": {"all": {"MaxNodes": 2}}})
    assert (harmless.get("refusal"), harmless["warnings"]) == (None, [])
    # Each counts only if the old configuration takes it.
    closed = directly(cluster={"partitions": {"all": {"AllowGroups": "physics"}}})
    assert closed["lost_jobs"] == f"{min(jobs, key=int)}-{max(jobs, key=int)}"


def test_job_that_follows_the_defaults_or_could_not_run_before_blocks_nothing():
    directly(cluster={"partitions": {"all": {"MaxTime": "2-0"}}})
    plain, gpu, stuck = submit("--hold"), submit("--hold --gpus=2"), submit("--hold --nodes=3")
    assert directly(cluster={"partitions": {"all": {"MaxTime": "2-0", "MaxNodes": 2}}}, accept=stuck)["changed"]
    answer = directly(cluster={"partitions": {"all": {"MaxTime": "1-0", "MaxNodes": 1, "DefMemPerCPU": 500}}})
    assert (answer.get("refusal"), answer["rehearsed"], answer["warnings"]) == (None, True, [])
    run_to_the_end(plain)
    run_to_the_end(gpu)


@pytest.mark.parametrize("limit", [{"MaxMemPerCPU": 500}, {"MaxMemPerNode": 1000}])
def test_plain_jobs_run_under_a_limit_of_memory(limit):
    directly(cluster={"partitions": {"all": limit}})
    for options in ("", "--gpus=2"):
        run_to_the_end(submit(options))


def test_job_for_two_partitions_keeps_the_one_that_stays_unless_it_runs():
    directly(cluster={"partitions": {"all": {}, "spare": {}}})
    waiting, started = submit("--hold --partition=spare,all"), running("--partition=spare")
    assert directly(cluster=PLAIN)["lost_jobs"] == started
    assert "spare" in field(waiting, "Partition")
    run_to_the_end(started)
    assert run("site", "--tags=partitions").status == 0
    run_to_the_end(waiting)


def test_rehearsal_runs_nothing_and_reaches_no_node():
    root(
        "printf '#!/bin/sh\\ntouch /var/tmp/ran\\n' > /usr/local/bin/mark; "
        "chmod 755 /usr/local/bin/mark; rm -f /var/tmp/ran"
    )
    job = running("--nodelist=n1")
    # The real slurmctld may still owe that event for its last reload, and looks at its triggers every 15 s.
    root(
        "runuser -u slurm -- strigger --set --flags=perm --primary_slurmctld_resumed_operation "
        "--program=/usr/local/bin/mark; sleep 20; rm -f /var/tmp/ran"
    )
    registrations = root("grep -c . /var/log/slurm/slurmd.log", "n1")
    keys = {"SlurmctldPrimaryOnProg": "/usr/local/bin/mark", "MailProg": "/usr/local/bin/mark"}
    answer = directly(cluster={"slurm_conf": keys, "partitions": {"other": {}}}, off=["rules"])
    root("strigger --clear --user=slurm")
    assert f"The jobs {job} of demo would be ended while they run" in answer["refusal"]
    assert (host("ctl").file("/var/tmp/ran").exists, root("grep -c . /var/log/slurm/slurmd.log", "n1")) == (
        False,
        registrations,
    )
    run_to_the_end(job)


def test_stopped_slurmctld_is_rehearsed_from_its_state():
    job = submit("--hold --nodes=2")
    root("systemctl stop slurmctld")
    answer = directly(cluster={"partitions": {"all": {"MaxNodes": 1}}})
    root("systemctl start slurmctld")
    assert answer["lost_jobs"] == job


def test_rehearsal_that_cannot_start_says_so_and_the_rules_stand_in():
    job = submit("--hold --nodelist=cpu")
    root("mount --bind /bin/false $(command -v unshare)")
    refused = directly(cluster={"partitions": {"all": {"Nodes": "n1"}}})
    harmless = run("site", "--tags=partitions", slurm_partitions={"all": {"MaxNodes": 2}})
    root("umount $(command -v unshare)")
    assert (refused["lost_jobs"], "could not be rehearsed" in refused["refusal"]) == (job, True)
    assert (harmless.status, "The change could not be rehearsed" in harmless.text) == (0, True)


@pytest.mark.parametrize("seconds", [0.6, 1.5])
def test_killed_rehearsal_leaves_nothing_behind(seconds):
    job = submit("--hold")
    root("sleep 7")
    directly(cluster={"slurm_conf": {"KillWait": 50}}, kill_after=seconds)
    wait_until(lambda: root("pgrep --count --exact slurmctld") == "1", 20)
    assert try_as("demo", "sbatch --hold --wrap=true").rc == 0
    run_to_the_end(job)


def test_reload_waits_for_a_launch_that_a_node_has_yet_to_answer():
    root(
        "systemctl stop slurmd && systemd-run --on-active=9 --timer-property=AccuracySec=1 systemctl start slurmd", "n1"
    )
    job = submit("--requeue --nodelist=n1")
    wait_until(lambda: field(job, "State") == "RUNNING")
    assert directly(cluster={"slurm_conf": {"KillWait": 50}})["warnings"] == []
    run_to_the_end(job)


def test_unchanged_run_makes_no_rehearsal():
    submit("--hold")
    assert directly(cluster=PLAIN)["rehearsed"] is False
