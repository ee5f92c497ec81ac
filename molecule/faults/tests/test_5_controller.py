"""The controller goes down, gets a new key and a new Slurm, and is lost."""

import base64

import pytest
from busy_site import SETTINGS, nodes, root, run, site, state, wait_for
from held_jobs import running_job
from support import as_user, host, snapshot, wait_until

from lab import hosts

KEY = "base64 --wrap=0 /etc/munge/munge.key"


def history():
    return root(
        "ctl", "sacct --allusers -XnP --starttime=now-1day --endtime=now --state=COMPLETED --format=JobID"
    ).split()


def secrets():
    return [root("ctl", KEY)[:40], root("ctl", "cut -d= -f2 /etc/slurm/slurmdbd-secret.conf"), "MUNGE:"]


def assert_no_secret(result, *more):
    assert [secret for secret in (*secrets(), *more) if secret in result.output] == []


def assert_new_step_runs(job):
    assert as_user("ctl", f"srun --jobid={job.id} --overlap hostname") == "n1"


def test_node_that_boots_before_the_controller_joins_by_itself():
    for name, is_on in (("ctl", False), ("n2", False), ("n2", True)):
        hosts.power(name, is_on)
    wait_until(lambda: "Unable to contact slurm controller" in root("n2", "journalctl --boot --unit=slurmd"), 120)
    hosts.power("ctl", True)
    wait_until(lambda: host("ctl").run("sinfo").rc == 0)
    wait_for("n2", "idle")
    assert as_user("ctl", "srun --nodelist=n2 hostname") == "n2"


def test_new_key_leaves_jobs_running(workload):
    old = root("ctl", KEY)
    result = run("rotate_key", "--limit=ctl,n2")
    assert (result.status != 0, root("ctl", KEY)) == (True, old)
    assert "A new key would cut off cpu, n1, n3, n4. All hosts must share it" in result.text

    result = run("rotate_key", "-vvv", "--diff")
    assert result.status == 0
    assert_no_secret(result, old[:40])
    keys = {root(name, KEY) for name in hosts.overlay()}
    assert len(keys - {old}) == len(keys) == 1
    assert_new_step_runs(workload.running)


def test_other_version_is_refused_before_any_change():
    before = snapshot()
    result = site("ctl", slurm_build_version="25.11.8", slurm_build_checksum="")
    assert "the variables ask for 25.11.8. An upgrade cannot be undone, so only playbooks/upgrade.yml" in result.text
    assert "going back to 24.11.4 can lose its jobs" in run("upgrade", slurm_build_version="24.11.4").text
    assert "Slurm 26.11.0 cannot read the state of 24.11.5" in run("upgrade", slurm_build_version="26.11.0").text
    assert sorted(snapshot() ^ before) == []


def test_rebuilt_slurm_keeps_the_queue_and_the_history(workload):
    def release(name):
        return root(name, "dpkg-query --show --showformat='${Version}' slurm-smd")

    def started(name, unit):
        return int(root(name, f"systemctl show --value --property=ExecMainStartTimestampMonotonic {unit}"))

    old, completed = release("ctl"), history()
    assert completed
    SETTINGS["slurm_build_nvlink_guarantee"] = True
    result = run("upgrade", "--tags=slurm_build", "-vvv", "--diff")
    assert result.status == 0
    assert_no_secret(result)
    releases = {release(name) for name in hosts.overlay()}
    assert len(releases - {old}) == len(releases) == 1
    assert started("ctl", "slurmdbd") < started("ctl", "slurmctld") < started("n1", "slurmd")
    listing = root("ctl", "tar --list --file /var/backups/gpuhpc/controller-*").split()
    assert {"var/spool/slurmctld/job_state", "var/lib/gpuhpc/accounting.sql.gz"} <= set(listing)
    assert history() == completed
    assert_new_step_runs(workload.running)
    wait_for("n2", "idle")


@pytest.fixture
def backup(tmp_path):
    result = run("backup", "-vvv", "--diff", backup_dest=str(tmp_path / "backups"))
    assert result.status == 0
    [archive] = (tmp_path / "backups").iterdir()
    assert_no_secret(result, base64.b64encode(archive.read_bytes()[:60]).decode())
    assert archive.stat().st_mode & 0o777 == 0o600
    return archive


def test_reimaged_controller_is_refused_and_then_restored(workload, backup):
    assert "This controller has a cluster" in run("restore", restore_file=str(backup)).text
    completed, later = history(), running_job("--nodelist=n2")
    hosts.reimage("faults", "ctl")
    result = run("site")
    assert result.status != 0
    assert "it is a node of a cluster that ctl has no records of" in result.text

    (damaged := backup.with_name("damaged.tar.gz")).write_bytes(backup.read_bytes()[:-100])
    assert "restore_file is no whole backup" in run("restore", restore_file=str(damaged)).text
    assert f"slurmctld would end them: {later.id}." in run("restore", restore_file=str(backup)).text
    as_user("n2", f"touch {later.id}.release")
    wait_until(lambda: host("n2").file(f"/home/demo/{later.id}.finished").exists)

    result = run("restore", "-vvv", "--diff", restore_file=str(backup))
    assert (result.status, nodes(), state("n1")) == (0, "cpu,n[1-4]", "mixed")
    assert_no_secret(result)
    assert history() == completed
    assert_new_step_runs(workload.running)
