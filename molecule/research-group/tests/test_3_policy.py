import time

import pytest
from group_site import EXAMPLES, attempt, edited, output, refusal, running, set_policy, shell, submit, succeed
from support import cancel_every_job, field, root, wait_until

L40S = "--gres=gpu:l40:2"
ENROL = "/etc/systemd/system/gpuhpc@enrol.service.d"


@pytest.fixture
def policy_is_put_back():
    yield
    assert set_policy().status == 0


@pytest.mark.parametrize(("user", "qos"), [("bob", "high"), ("dan", "high"), ("ada", "nonsense"), ("ada", "by-hand")])
def test_qos_that_a_user_lacks_is_refused(user, qos):
    assert "Invalid qos" in refusal(user, f"sbatch --qos={qos} --wrap=true")


def test_qos_gives_priority_and_has_limits():
    running("bob", L40S)
    plain, urgent = submit("bob", L40S), submit("ada", f"--qos=high {L40S}")
    assert int(field(urgent, "PriorityLong")) > int(field(plain, "PriorityLong"))
    assert "QOSMaxWall" in refusal("ada", "sbatch --qos=high --time=9:00:00 --wrap=true")
    assert "QOSMaxGRESPerUser" in refusal("ada", "sbatch --qos=high --gres=gpu:3 --wrap=true")


def test_account_counts_jobs_under_its_parent():
    assert root("sacctmgr -nP show association account=course user='' format=parentname | head -1") == "institute"
    running("cleo"), running("cleo")
    third = submit("cleo")
    wait_until(lambda: field(third, "Reason") == "AssocMaxJobsLimit")


def test_scavenger_gets_a_signal_and_goes_on_from_its_checkpoint():
    job = shell("dan", f"sbatch --parsable --gres=gpu:l40:2 {EXAMPLES}/checkpoint.sbatch 25")
    wait_until(lambda: "starting at step 0" in attempt("dan", f"cat checkpoint-{job}.out").stdout)
    time.sleep(2)
    assert shell("ada", f"srun {L40S} hostname") == "small01"
    wait_until(lambda: field(job, "State") == "PENDING")
    root(f"scontrol update JobId={job} StartTime=now")
    lines = [line for line in output("dan", job, "checkpoint", 200).splitlines() if line.startswith(("start", "fin"))]
    assert (len(lines), lines[1] != lines[0], lines[2]) == (3, True, "finished")


@pytest.fixture(params=["--qos=scavenger", "--partition=spare"])
def scavenging(request):
    if "partition" in request.param:
        partitions = {"spare": {"preemptible": True, "GraceTime": 30}, "all": {}}
        succeed(
            "--tags=accounting", "--limit=ctl", slurm_partitions=partitions, **edited("accounting_qos", scavenger=None)
        )
    yield request.param
    if "partition" in request.param:
        cancel_every_job()
        succeed("--tags=accounting", "--limit=ctl")


def test_job_that_ignores_the_signal_has_its_grace_time_and_is_requeued(scavenging):
    step = 'trap "date +%s >> signals" TERM; : > signals; until [ $(wc -l < signals) = 2 ]; do sleep 1; done'
    shell("dan", "rm -f signals")
    job = running("dan", f"{scavenging} {L40S}", f"srun bash -c '{step}'")
    wait_until(lambda: attempt("dan", "ls signals").succeeded)
    urgent = submit("ada", L40S)
    wait_until(lambda: field(urgent, "State") == "RUNNING", 240)
    first, last = map(int, shell("dan", "cat signals").split())
    assert (last - first >= 29, field(job, "State"), field(job, "RestartCnt")) == (True, "PENDING", "1")


def set_midnight(seconds_from_now):
    """By the enrolment's time zone, because a lab shares this machine's clock."""
    offset = time.strftime("%H:%M:%S", time.gmtime(time.time() + seconds_from_now))
    root(f"mkdir -p {ENROL}; printf '[Service]\\nEnvironment=TZ=LAB+{offset}\\n' > {ENROL}/zone.conf")
    root("systemctl daemon-reload; systemctl start gpuhpc@enrol")


def test_spent_budget_stops_new_starts_until_the_next_period(policy_is_put_back):
    root("sacctmgr -i add qos roomy GrpJobs=50; sacctmgr -i modify user cleo set qos+=roomy")
    budget = edited("accounting_accounts", course={"max_gpu_hours": 0.01, "period": "day", "MaxJobs": 9})
    assert set_policy(**budget).status == 0
    first = running("cleo", "--gres=gpu:3")
    shares = "sshare --noheader --parsable2 --accounts=course --format=RawShares"
    before = root(shares)
    time.sleep(13)
    set_midnight(-3600)
    waiting = [submit("cleo", f"--qos={qos}") for qos in ("normal", "scavenger", "roomy")]
    wait_until(lambda: all(field(job, "Reason").startswith("Assoc") for job in waiting), 90)
    assert "GPU-hours of the account course are spent" in attempt("cleo", "sbatch --hold --wrap=true").stderr
    assert "GPU-hours are spent" in shell("cleo", f"gpuhpc why {waiting[0]}")
    assert (field(first, "State"), root(shares), output("ada", submit("ada", script="true"))) == ("RUNNING", before, "")

    set_midnight(-1)
    wait_until(lambda: {field(job, "State") for job in [first, *waiting]} == {"RUNNING"}, 90)
    root(f"rm -r {ENROL}; systemctl daemon-reload")


def test_what_the_admin_made_by_hand_stays(policy_is_put_back):
    root("sacctmgr -i add account visitors; sacctmgr -i add user bob account=visitors")
    root("sacctmgr -i modify user cleo set qos+=high; sacctmgr -i modify account vision set GrpJobs=77")
    root("sacctmgr -i modify qos high set MaxJobsPerUser=5")
    assert set_policy(**edited("accounting_qos", high={"users": ["bob"], "MaxWall": None})).status == 0
    assert root("sacctmgr -nP show qos high,by-hand format=name,maxwall,maxjobspu,priority | sort").split() == [
        "by-hand|||7",
        "high||5|100",
    ]
    assert root("sacctmgr -nP show association account=vision format=grpjobs | head -1") == "77"
    for user, options in (("cleo", "--qos=high"), ("bob", "--qos=high --account=visitors")):
        submit(user, f"--hold {options}")
    assert "Invalid qos" in refusal("ada", "sbatch --qos=high --wrap=true")
    root("sacctmgr -i modify user cleo set qos-=high")


def test_qos_outlasts_its_queued_jobs_and_no_limit_strands_them(policy_is_put_back):
    job = submit("ada", "--hold --qos=high --time=4:00:00", "true")
    run = set_policy(**edited("accounting_qos", high={"MaxWall": "60"}))
    assert (run.status, f"The jobs {job} of ada could never start under their QOS's MaxWall=60" in run.text) == (
        2,
        True,
    )
    assert set_policy(**edited("accounting_qos", high=None)).status == 0
    shell("ada", f"scontrol release {job}")
    assert output("ada", job) == ""
    wait_until(lambda: "high" not in root("gpuhpc-node enrol > /dev/null; sacctmgr -nP show qos format=name"))
