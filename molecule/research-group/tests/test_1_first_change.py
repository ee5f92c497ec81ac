import re

from group_site import output, shell, submit, succeed
from support import field, root


def changes(run):
    commands = r"^(?:useradd|usermod|groupadd|make /home|write the keys|add |modify |remove |scontrol update).*"
    settings = r"^[-+](?:AccountingStorage|Preempt|Priority)\w+=.*"
    return sorted(set(re.findall(f"(?m){commands}|{settings}", run.output)))


def test_no_queued_job_is_stranded(first_change):
    started, *queued = first_change.jobs
    assert field(started, "State") == "RUNNING"
    assert [field(job, "QOS") for job in queued] == ["normal", "by-hand", "normal"]
    root(f"scontrol release {' '.join(queued)}")
    shell("demo", "until [ $(squeue --me --noheader --states=RUNNING | wc -l) = 4 ]; do sleep 1; done")


def test_check_shows_the_real_runs_changes(first_change):
    assert changes(first_change.check) == changes(first_change.real)
    assert {"add qos high description=gpuhpc", "make /home/ada", "+PreemptType=preempt/qos"} <= set(
        changes(first_change.real)
    )


def test_qos_that_does_not_exist_is_refused_where_slurm_enforces_nothing(first_change):
    assert (first_change.strange_qos.rc, "There is no such QOS" in first_change.strange_qos.stderr) == (1, True)


def test_next_run_changes_nothing():
    # The outsider keeps the QOS of a job only while that lasts.
    root("gpuhpc-node enrol")
    assert succeed().total("changed") == 0


def test_user_outside_all_accounts_submits():
    assert output("dan", submit("dan", script="echo $SLURM_JOB_ACCOUNT")) == "unassigned"
