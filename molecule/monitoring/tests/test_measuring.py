"""Simulated GPUs follow known curves, and the summaries must agree with those."""

import re
import shlex

import pytest
from monitoring_site import Job, asked, curve, empty_the_queue, try_as, typed, work_of
from support import root, wait_until

from lab import gpus, hosts

SECONDS = 120
STEADY, RAMP = curve(60000, (108, 70)), curve(3000, (36, 10), (36, 50), (36, 90))
BURSTS, LIGHT = curve(20000, *[(9, 100), (9, 0)] * 6), curve(7000, (108, 20))


@pytest.fixture(scope="module")
def jobs():
    """All at once."""
    empty_the_queue()
    # The simulator would go on counting the energy of curves that were cut short.
    root("rm -f /dev/lab/lab-load-*", "n1")
    started = {
        "four": Job("ada", "--nodelist=n1 --gres=gpu:4", SECONDS, STEADY),
        "two": Job("demo", "--nodelist=n1 --gres=gpu:2", SECONDS, RAMP, BURSTS),
        "light": Job("bob", "--nodelist=n1 --gres=gpu:1", SECONDS, LIGHT),
        "two nodes": Job("demo", "--nodelist=n1,n2 --nodes=2 --gres=gpu:1", SECONDS, BURSTS, launcher="srun "),
        "shard": Job("ada", "--nodelist=n2 --gres=shard:1", SECONDS, LIGHT),
        "other shard": Job("demo", "--nodelist=n2 --gres=shard:1", SECONDS, STEADY),
        "instance": Job("ada", "--gres=gpu:a100_3g.20gb:1", SECONDS, curve(15000, (108, 50))),
        "small instance": Job("demo", "--gres=gpu:a100_1g.5gb:1", SECONDS, curve(1000, (108, 50))),
        "other small instance": Job("ada", "--gres=gpu:a100_1g.5gb:1", SECONDS, curve(2000, (108, 50))),
    }
    return {name: job.await_summaries() for name, job in started.items()}


def expected_mean(text, run):
    return pytest.approx(work_of(text) / run["seconds"], abs=2)


@pytest.mark.parametrize("name", ["four", "two", "light", "two nodes", "shard", "other shard"])
def test_each_gpus_mean_is_within_two_points(jobs, name):
    job = jobs[name]
    [run] = job.runs
    found = {gpus.gpu_uuid(gpu["node"], int(gpu["label"])): gpu for gpu in run["use"]["gpus"]}
    # As the job itself saw them.
    uuids = re.findall(r"GPU-\S+", job.output)
    curves = [*job.curves * (1 + (name == "two nodes")), *["0"] * len(uuids)]
    print(
        name,
        [
            (found[uuid]["mean_percent"], work_of(text) / run["seconds"])
            for uuid, text in zip(uuids, curves, strict=False)
        ],
    )
    assert {uuid: (gpu["mean_percent"], gpu["peak_mib"]) for uuid, gpu in found.items()} == {
        uuid: (expected_mean(text, run), int(text.split()[0])) for uuid, text in zip(uuids, curves, strict=False)
    }


def test_energy_is_that_of_the_whole_gpu_or_unknown(jobs):
    [run] = jobs["light"].runs
    assert run["use"]["joules"] == pytest.approx(50 * run["seconds"] + 3 * work_of(LIGHT), rel=0.04)
    assert [jobs[name].runs[0]["use"]["joules"] for name in ("shard", "instance")] == [None, None]


@pytest.mark.parametrize("name", ["instance", "small instance", "other small instance"])
def test_mig_instance_has_its_own_memory_and_unknown_use(jobs, name):
    [gpu] = jobs[name].runs[0]["use"]["gpus"]
    assert (gpu["mean_percent"], gpu["peak_mib"]) == (None, int(jobs[name].curves[0].split()[0]))
    assert "GPUs    use unknown" in typed(jobs[name].user, f"gpuhpc job {jobs[name].id}")


def test_advice(jobs):
    print(typed("ada", f"gpuhpc job {jobs['four'].id}"))
    assert jobs["four"].runs[0]["advice"][0].startswith("3 of 4 GPUs were idle")
    assert jobs["light"].runs[0]["advice"][0].startswith("It fits `a100_2g.10gb`")


@pytest.mark.parametrize("by", ["user", "account", "type"])
def test_usage_adds_up_to_the_gpu_hours_of_sacct(jobs, by):
    wait_until(lambda: not root("sacct -anX --starttime=now-1day --endtime=now --format=State | grep RUNNING; true"))
    listing = root("sacct -anPXD --starttime=now-1day --format=ElapsedRaw,AllocTRES | grep gres/gpu=").splitlines()
    hours = sum(int(row.split("|")[0]) * int(row.split("gres/gpu=")[1].split(",")[0]) for row in listing) / 3600
    found = asked("root", f"usage --by={by}")
    print(typed("root", f"gpuhpc usage --by={by}"))
    assert sum(row["held"] for row in found["rows"]) == pytest.approx(hours, abs=0.001)
    assert sum(found["total"][kind] for kind in ("used", "idle", "unknown")) == pytest.approx(hours, abs=0.001)


def test_usage_of_one_user_follows_the_curves(jobs):
    since = root(f"sacct -nPX --jobs={jobs['light'].id} --format=Start")
    until = root(f"sacct -nPX --jobs={jobs['light'].id} --format=End")
    [row] = asked("bob", f"usage --since={since} --until={until}")["rows"]
    assert (row["name"], row["use_percent"]) == ("bob", expected_mean(LIGHT, jobs["light"].runs[0]))


def test_private_data_hides_other_users_jobs(jobs):
    running = Job("ada", "--gres=gpu:1 --nodelist=n1").await_samples()
    for question in (f"job {jobs['four'].id}", f"job {running.id}", f"why {running.id}"):
        assert "shows you no job" in try_as("bob", f"gpuhpc {question}").stderr
    assert "ada" not in typed("bob", "gpuhpc nodes; gpuhpc usage")
    # Nor does the collector tell, if asked directly.
    ask = "import sys; sys.path[:0] = ['/usr/local/sbin/gpuhpc-node']; from gpuhpc._usage.channel import ask; print(ask"
    assert f"'job': {running.id}," in typed("ada", f'python3 -c "{ask}(dict()))"')
    assert typed("bob", f'python3 -c "{ask}(dict(job={running.id})))"') == "{'runs': []}"
    assert try_as("bob", f'python3 -c "{ask}(dict(parts=[])))"').failed


def test_each_run_of_a_requeued_job_has_its_own_summary():
    job = Job("ada", "--gres=gpu:1 --nodelist=n1 --requeue", 20, curve(1000, (600, 90))).await_samples(1)
    root(f"scontrol requeue {job.id}")
    job.await_state("PENDING")
    root(f"scontrol update JobId={job.id} ReqNodeList=n2 StartTime=now")
    runs = job.await_summaries(2).runs
    assert [(run["state"], run["use"]["gpus"][0]["node"]) for run in runs] == [("REQUEUED", "n1"), ("COMPLETED", "n2")]


def test_each_task_of_an_array_has_its_own_summary():
    job = Job("ada", "--gres=gpu:1 --nodelist=n1 --array=1-3", 10, curve(1000)).await_summaries(3)
    assert len({run["use"]["gpus"][0]["label"] for run in job.runs}) == 3


def test_summary_outlasts_outages_and_keeps_the_sites_comments():
    job = Job("ada", "--gres=gpu:1 --nodelist=n1", 50, curve(1000, (40, 80))).await_samples(1)
    root(f"scontrol update JobId={job.id} AdminComment=JS1:theirs")
    theirs = "it's rack 4"
    change = f'UPDATE cluster_job_table SET system_comment = "{theirs}" WHERE id_job = {job.id}'
    wait_until(lambda: root(f"sacct -nX --jobs={job.id}"))
    root(f"mariadb slurm_acct_db --execute={shlex.quote(change)}")
    root("systemctl stop slurmdbd gpuhpc-collector")
    root("systemctl restart gpuhpc-sampler", "n1")
    job.await_state("COMPLETED")
    root("systemctl start gpuhpc-collector")
    wait_until(lambda: not root("ls /var/spool/gpuhpc/unsent", "n1"))
    root("systemctl restart gpuhpc-collector")
    wait_until(lambda: job.runs[0]["use"])
    assert job.runs[0]["remarks"] == ["The accounting database does not answer."]
    root("systemctl start slurmdbd")
    assert job.await_summaries().comments.startswith(f"{theirs} gpuhpc-usage=1:")
    assert root(f"sacct -nPX --jobs={job.id} --format=AdminComment") == "JS1:theirs"
    assert job.runs[0]["use"]["mean_percent"] == pytest.approx(64, abs=6)


def test_job_on_a_node_that_loses_power_keeps_what_was_measured():
    job = Job("ada", "--gres=gpu:1 --nodelist=n1 --no-requeue", 600, curve(1234, (600, 80))).await_samples(15)
    root("scontrol reconfigure")
    hosts.crash("n1")
    [run] = job.await_summaries().runs
    assert (run["state"], run["use"]["peak_mib"]) == ("NODE_FAIL", 1234)
