"""`gpuhpc nodes` and `why`, the report in a job's output, and idle limits."""

import shlex

import pytest
from monitoring_site import Job, asked, curve, try_as, typed
from support import root, wait_until

from lab import gpus


def test_nodes_shows_what_is_free_who_has_the_rest_and_why_a_node_is_out():
    requests = ("--nodelist=n1 --gres=gpu:3", "--nodelist=n2 --gres=shard:1", "--gres=gpu:a100_1g.5gb:1")
    jobs = [Job("ada", options).await_state("RUNNING") for options in requests]
    root("scontrol update NodeName=n3 State=DRAIN Reason='bad fan'")
    try:
        print(table := typed("root", "gpuhpc nodes"))
        found = asked("ada", "nodes")
    finally:
        root("scontrol update NodeName=n3 State=RESUME")
    n1, n2, n3 = found["nodes"]
    assert {kind: count for kind, count in found["free"].items() if count} == {"h200_nvl": 5, "l40": 1}
    taken = [[gpus.gpu_uuid("n1", index) in jobs[0].output for index in each["gpus"]] for each in n1["nvlink_groups"]]
    assert [group["free"] for group in n1["nvlink_groups"]] == [group.count(False) for group in taken]
    assert [node["jobs"] for node in (n1, n2, n3)] == [[{"job": job.id, "user": "ada"}] for job in jobs]
    assert (n3["out"], "OUT, drain: bad fan" in table) == ("drain: bad fan", True)


def test_why_names_the_quota_or_the_resource():
    first = Job("bob", "--nodelist=n2 --gres=gpu:2").await_state("RUNNING")
    expected = {
        Job("bob", "--gres=gpu:1"): "the account club may have 2 GPUs, and has 2 now",
        Job("ada", "--gres=gpu:l40:1"): "it needs 1 l40, and none is free",
        Job("ada", "--hold"): "its owner has held it",
        Job("ada", "--hold --array=1-5"): "like 4 more, waits",
        Job("ada", f"--dependency=afterok:{first.id}"): f"it depends on afterok:{first.id}",
        first: "does not wait: it is RUNNING",
    }
    wait_until(lambda: "None" not in root("squeue --noheader --states=PENDING --format=%r"), 90)
    for job, words in expected.items():
        assert words in typed(job.user, f"gpuhpc why {job.id}")


def test_job_name_stays_text():
    name = "a|b\n1|\x1b[2J<script>{x}%s"
    job = Job("ada", f"--gres=gpu:1 --job-name={shlex.quote(name)}", 5).await_summaries()
    assert job.runs[0]["name"] == name
    assert typed("ada", f"gpuhpc job {job.id}").splitlines()[0].endswith(r": a|b\n1|\x1b[2J<script>{x}%s")


def test_cpu_and_memory_efficiency():
    program = "import time\ndata = b'x' * 2**28\nwhile time.process_time() < 10: pass\ntime.sleep(12)"
    job = Job("ada", "--nodelist=n1 --cpus-per-task=2", 0, launcher=f"python3 -c {shlex.quote(program)}; ")
    wait_until(lambda: (job.runs[0]["peak_memory_mib"] or 0) > 256)
    wait_until(lambda: job.runs[0]["state"] == "COMPLETED", 120)
    [run] = job.runs
    assert run["cpu_percent"] == pytest.approx(100 * 10 / (2 * run["seconds"]), rel=0.2)
    assert run["memory_percent"] == pytest.approx(100 * 265 / 500, rel=0.2)


@pytest.mark.parametrize(
    ("line", "word", "choices"),
    [("gpuhpc ", "", "job nodes usage why"), ("gpuhpc usage --by ", "a", "account"), ("gpuhpc why ", "--j", "--json")],
)
def test_completion(line, word, choices):
    assert "-C 'gpuhpc --complete' gpuhpc" in typed("ada", "complete -p gpuhpc")
    variables = f"COMP_LINE='{line}{word}' COMP_POINT={len(line + word)}"
    assert typed("ada", f"{variables} gpuhpc --complete gpuhpc '{word}' previous").split() == choices.split()


@pytest.mark.parametrize("words", ["job 999999", "why 999999", "job x", "usage --since=soon", "usage --html=/etc/x"])
def test_bad_question_gets_a_message(words):
    result = try_as("ada", f"gpuhpc {words}")
    print(result.stderr)
    assert (result.failed, result.stdout, "Traceback" in result.stderr) == (True, "", False)


def test_output_ends_with_a_report_only_if_asked_and_only_where_the_user_may_write():
    plain = Job("ada", "--gres=gpu:1 --nodelist=n1", 25)
    asking = Job("ada", "--nodelist=n1,n2 --nodes=2 --gres=gpu:1 --comment=gpu-report", 25, curve(1000, (20, 90)))
    root("install --mode=644 /dev/null /etc/lab-victim", "n1")
    link = "ln -sf /etc/lab-victim $SLURM_JOB_ID.out; "
    linking = Job("ada", "--gres=gpu:1 --nodelist=n1 --comment=gpu-report", 5, launcher=link)
    for job in (plain, asking, linking):
        job.await_state("COMPLETED")
    print(asking.output)
    assert ("gpuhpc" in plain.output, root("cat /etc/lab-victim", "n1")) == (False, "")
    assert (asking.output.count("GPUs of job"), "gpuhpc: 1 of 2 GPUs was idle" in asking.output) == (1, True)


def test_idle_job_is_warned_and_then_cancelled_and_no_other_is():
    strict = "--partition=strict --gres=gpu:"
    idle = Job("ada", f"{strict}2 --nodelist=n1", 600, curve(1000, (600, 90)))
    spared = [
        Job("ada", f"{strict}1 --nodelist=n1", 600, curve(1000, (600, 5))),
        Job("ada", f"{strict}1 --nodelist=n1", 600, curve(1000, *[(2, 50), (22, 0)] * 25)),
        Job("ada", f"{strict}a100_1g.5gb:1"),
        Job("ada", "--partition=all --gres=gpu:1 --nodelist=n1"),
    ]
    idle.await_state("CANCELLED")
    warning, cancellation = (line for line in idle.output.splitlines() if "did nothing" in line)
    assert f"1 of the 2 GPUs of job {idle.id} did nothing for 0.2 minutes" in warning
    assert "so the job is cancelled" in cancellation
    assert idle.await_summaries().runs[0]["advice"][0].startswith("It was cancelled, because a GPU was idle")
    spared[0].await_samples(75)
    assert [job.state for job in spared] == ["RUNNING"] * 4
