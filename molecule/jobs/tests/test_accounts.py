"""Changes of users, accounts and quotas, backups, and a database that is away."""

import re

from jobs_site import empty_the_queue, name_seen_by, run, run_to_the_end, submit
from support import field, host, root

from lab import hosts

DAILY = "/var/backups/gpuhpc/daily"


def with_quota(most, *options, **variables):
    accounts = {"lab": {"users": ["demo"], "max_gpus_per_user": most}}
    return run("site", "--limit=ctl", "--tags=accounting", *options, accounting_accounts=accounts, **variables)


def test_queued_jobs_move_into_their_users_new_account_and_no_quota_strands_one():
    jobs = [submit("--begin=now+1hour --gres=gpu:2"), submit("--hold --account=typed"), submit("--hold --array=1-2")]
    outsider = submit("--hold", "bob")
    refused = with_quota(1)
    assert f"The jobs {jobs[0]} of demo could never start under a quota of 1 GPUs in lab" in refused.text
    assert f"The jobs {outsider} of bob would have no account" in refused.text
    root(f"scancel {outsider}")

    assert [with_quota(2, *options).status for options in (["--check"], [])] == [0, 0]
    assert {field(job, "Account") for job in jobs} == {"lab"}
    assert f"slurm_accept_job_loss={jobs[0]}" in with_quota(1, "--check").text
    for job in jobs[:2]:
        run_to_the_end(job)
    empty_the_queue()
    assert run("site", "--limit=ctl", "--tags=accounting").status == 0


def test_status_does_not_wait_for_a_database_that_is_stopped():
    root("systemctl stop mariadb")
    result = run("status", "--limit=ctl")
    root("systemctl start mariadb")
    assert (result.status, "The accounts were not compared" in result.text) == (0, True)


def test_controller_keeps_a_set_number_of_daily_backups():
    assert re.search(r"OnCalendar=\*-\*-\* 03:30:00", root("systemctl show gpuhpc-backup.timer -p TimersCalendar"))
    assert host("ctl").service("gpuhpc-backup.timer").is_running
    root(f"mkdir -p {DAILY} && cd {DAILY} && rm -f * && touch controller-1.tar.gz daily-2020010{{1..8}}T000000Z.tar.gz")
    root("systemctl start gpuhpc-backup.service")
    by_hand, *kept = host("ctl").file(DAILY).listdir()
    assert (by_hand, len(kept), kept[0]) == ("controller-1.tar.gz", 7, "daily-20200103T000000Z.tar.gz")
    assert "var/spool/slurmctld/job_state" in root(f"tar --list --file={DAILY}/{kept[-1]}")


def test_daily_backup_restores_with_the_queued_job_of_a_former_user(tmp_path):
    variables = {"users_local": {"ada": {}}, "accounting_accounts": {"lab": {"users": ["ada"], "max_gpus": 4}}}
    both = {"lab": {"users": ["ada", "bob"], "max_gpus": 4}}
    assert run("site", "--limit=ctl", "--tags=accounting", accounting_accounts=both).status == 0
    job = submit("--hold", "bob")
    assert run("site", "--tags=users,accounting", **variables).status == 0
    root("systemctl start gpuhpc-backup.service")
    archive = tmp_path / "backup.tar.gz"
    archive.write_bytes(host("ctl").file(root(f"ls {DAILY}/daily-* | tail -1")).content)

    hosts.reimage("jobs", "ctl")
    assert run("restore", restore_file=str(archive), **variables).status == 0
    assert field(job, "UserName") == "bob"
    run_to_the_end(job)
    assert name_seen_by(job) == "bob"
    assert run("site").status == 0
