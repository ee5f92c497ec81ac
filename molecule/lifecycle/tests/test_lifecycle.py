"""A cluster's life in short, beside a job that must outlive it. Each test leaves the cluster as it found it."""

import pytest
from held_jobs import HeldJob, running_job
from support import as_user, host, node_state, playbook, playbook_path, snapshot, summary, wait_until

from lab import hosts

INVENTORY = "molecule/lifecycle/inventory"
SPLIT = "{{ 'all-3g.20gb' if inventory_hostname == 'n2' else '' }}"
KEY = "sha256sum < /etc/munge/munge.key"


def run(name, *options, **variables):
    return playbook(INVENTORY, playbook_path(name), *options, **variables)


def sinfo(options):
    return host("ctl").check_output(f"sinfo --noheader {options}")


@pytest.fixture(autouse=True)
def no_job_is_lost():
    running, queued = running_job("--nodelist=n1 --gres=gpu:1"), HeldJob("--nodelist=n1 --gres=gpu:2")
    yield
    assert [job.field("State") for job in (running, queued)] == ["RUNNING", "PENDING"]
    running.finish()
    queued.devices()
    queued.finish()


def test_change_is_told_beforehand_afterwards_and_in_the_history():
    def limit(days, *options):
        return summary(run("site", *options, slurm_partitions={"all": {"MaxTime": f"{days}-0"}}))

    limit(1, "--tags=partitions")
    before = snapshot()
    assert "Would change: all: MaxTime 1 day to 2 days" in limit(2, "--check", "--diff")
    assert sorted(snapshot() ^ before) == []
    assert "Changed: all: MaxTime 1 day to 2 days" in limit(2, "--tags=slurm")
    assert run("site", "--tags=partitions").status == 0

    status = run("status")
    assert (status.status, len(status.output.splitlines()) < 60) == (0, True)
    assert "site.yml all: MaxTime 1 day to 2 days" in summary(status).partition("The last runs")[2]


def test_setting_reaches_the_nodes_although_slurmctld_was_down():
    host("ctl").check_output("systemctl stop slurmctld")
    assert run("site", "--limit=ctl", "--tags=slurm", slurm_conf={"MaxArraySize": 77}).status == 0
    wait_until(lambda: host("n1").file("/run/slurm/conf/slurm.conf").contains("MaxArraySize=77"))
    assert run("site", "--limit=ctl", "--tags=slurm").status == 0


def test_node_is_removed_and_comes_back_as_a_new_machine():
    assert (run("remove", remove_nodes="n2").status, sinfo("--format=%N")) == (0, "n1")
    assert (
        host("n2").run("systemctl is-active slurmd munge gpuhpc-scratch gpuhpc-names.path").stdout.split()
        == ["inactive"] * 4
    )
    assert host("n2").check_output("find /etc/systemd/system /usr/local/sbin -name 'gpuhpc*'") == ""

    hosts.reimage("lifecycle", "n2")
    grown = run("site", "--limit=n2")
    assert (grown.status, sinfo("--format=%N")) == (0, "n[1-2]")
    assert "n2: added to Slurm with Gres=gpu:a100-sxm4-40gb:2" in summary(grown)
    assert as_user("ctl", "srun --nodes=2 --mem=100M hostname | sort").split() == ["n1", "n2"]


def test_mig_change_waits_for_a_job_and_maintenance_applies_it():
    job = running_job("--nodelist=n2 --gres=gpu:1")
    for options in (["--check", "--diff"], []):
        told = summary(run("site", "--limit=n2", "--tags=mig", *options, mig=SPLIT))
        assert f"Pending: n2: a MIG change, for Gres=gpu:a100_3g.20gb:4, waits. running jobs: {job.id} of demo" in told
        assert told.endswith("playbooks/maintain.yml")
    job.finish()

    assert run("maintain", mig=SPLIT).status == 0
    assert "MIG 3g.20gb" in as_user("ctl", "srun --mem=100M --gres=gpu:a100_3g.20gb:1 nvidia-smi -L")
    assert run("site", "--limit=n2", "--tags=mig", mig="all-disabled").status == 0
    wait_until(lambda: node_state("ctl", "n2") == "idle")
    assert sinfo("--nodes=n2 --format=%G").startswith("gpu:a100-sxm4-40gb:2")


def test_key_is_rotated():
    old = host("ctl").check_output(KEY)
    assert run("rotate_key").status == 0
    keys = {host(name).check_output(KEY) for name in hosts.overlay()}
    assert len(keys - {old}) == len(keys) == 1
    assert as_user("ctl", "srun --nodelist=n2 --mem=100M hostname") == "n2"


def test_lost_controller_is_restored(tmp_path):
    assert run("backup", backup_dest=str(tmp_path)).status == 0
    [archive] = tmp_path.iterdir()
    later = int(as_user("ctl", "srun --nodelist=n2 --mem=100M printenv SLURM_JOB_ID"))
    hosts.reimage("lifecycle", "ctl")
    assert f"the jobs {later} started after the backup" in summary(run("restore", restore_file=str(archive)))
    assert sinfo("--format=%N") == "n[1-2]"
    assert int(as_user("ctl", "srun --nodelist=n2 --mem=100M printenv SLURM_JOB_ID")) >= later + 100000
    again = run("site")
    assert (again.status, again.total("changed")) == (0, 0)
