"""A cluster made by hand from Debian's packages. The tests build on each other."""

import pytest
from held_jobs import HeldJob, running_job
from support import SLURM_VERSION, as_user, host, node_state, playbook, snapshot, wait_until

from lab import hosts

INVENTORY = "molecule/adoption/hosts.ini"
PARTITIONS = {"slurm_partitions": {"batch": {}}}
INSTALL = "apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends"
ACCOUNT = "groupadd --system --gid 871 slurm && useradd --system --uid 870 --gid 871 slurm"
KEY = "base64 --wrap=0 /etc/munge/munge.key"
SLURM_CONF = """# By hand
  clustername = Legacy   # since 2019
SlurmctldHost=ctl({ctl})
SlurmUser=slurm
StateSaveLocation=/var/lib/slurm/slurmctld
SlurmdSpoolDir=/var/lib/slurm/slurmd
ProctrackType=proctrack/linuxproc
include accounting.conf
NodeName=n1 NodeAddr={n1} RealMemory=1000
PartitionName=batch Nodes=n1 Default=YES
"""
ACCOUNTING_CONF = "AccountingStorageType=accounting_storage/slurmdbd\nAccountingStorageHost={ctl}\n"
SLURMDBD_CONF = """DbdHost=localhost
SlurmUser=slurm
StorageType=accounting_storage/mysql
StorageUser=legacy
StoragePass=old-secret
"""


def root(name, script, *arguments):
    return host(name).check_output(script, *arguments)


def adopt(*options, **variables):
    return playbook(INVENTORY, "playbooks/adopt.yml", *options, **variables)


@pytest.fixture(scope="module")
def jobs():
    """One that has ended, and one that is queued."""
    addresses = {name: variables["ansible_host"] for name, variables in hosts.overlay().items()}
    for name, packages in (("ctl", "slurmctld slurmdbd mariadb-server"), ("n1", "slurmd")):
        root(name, f"{ACCOUNT} && {INSTALL} slurm-client munge {packages}")
        root(name, "printf %s > /etc/slurm/slurm.conf", SLURM_CONF.format(**addresses))
        root(name, "printf %s > /etc/slurm/accounting.conf", ACCOUNTING_CONF.format(**addresses))
    root("n1", "echo %s | base64 --decode > /etc/munge/munge.key", root("ctl", KEY))
    root("ctl", "printf %s | install -o slurm -m 600 /dev/stdin /etc/slurm/slurmdbd.conf", SLURMDBD_CONF)
    grant = "CREATE DATABASE slurm_acct_db; GRANT ALL ON slurm_acct_db.* TO legacy@localhost IDENTIFIED BY 'old-secret'"
    root("ctl", "systemctl start mariadb && mariadb --execute=%s && systemctl restart munge slurmdbd", grant)
    wait_until(lambda: host("ctl").run("sacctmgr list cluster").rc == 0)
    root("ctl", "systemctl restart slurmctld")
    root("n1", "systemctl restart munge slurmd")
    # As an install from source would leave it.
    root("n1", "cp /usr/bin/sinfo /usr/local/bin")
    ended = running_job("")
    ended.finish()
    return ended, HeldJob("--begin=now+1day")


def test_existing_cluster_is_found_before_any_change(jobs):
    before = snapshot("ctl", "n1")
    run = playbook(INVENTORY, "site.yml")
    assert run.status != 0
    assert "ctl, n1: /etc/slurm/slurm.conf belongs to a Slurm that gpuhpc did not set up. playbooks/adopt" in run.text
    assert sorted(snapshot("ctl", "n1") ^ before) == []


def test_adoption_that_would_lose_a_job_is_refused(jobs):
    assert "Queued jobs need the partition batch" in adopt().text
    job = running_job("")
    assert f"n1 has running jobs: {job.id} of demo" in adopt(**PARTITIONS).text
    job.finish()
    wait_until(lambda: node_state("ctl", "n1") == "idle")


def test_key_ids_name_queue_and_history_are_kept(jobs):
    (ended, queued), key = jobs, root("ctl", KEY)
    run = adopt("-vvv", "--diff", **PARTITIONS)
    assert run.status == 0
    assert [secret for secret in (key[:40], "old-secret") if secret in run.output] == []
    assert (root("n1", KEY), root("n1", "id slurm")) == (key, "uid=870(slurm) gid=871(slurm) groups=871(slurm)")
    assert "ClusterName=legacy" in root("ctl", "cat /etc/slurm/slurm.conf")
    assert as_user("ctl", f"sacct -XnP --jobs={ended.id} --format=State") == "COMPLETED"
    listing = root("ctl", "tar --list --file /var/backups/gpuhpc/before-adoption-*").split()
    assert {"accounting.sql", "etc/slurm/slurm.conf", "var/lib/slurm/slurmctld/job_state"} <= set(listing)

    as_user("ctl", f"scontrol update JobId={queued.id} StartTime=now")
    queued.devices()
    queued.finish()
    assert "L40" in as_user("ctl", "srun --gres=gpu:1 nvidia-smi -L")
    assert as_user("n1", "command -v sinfo") == "/usr/bin/sinfo"


def test_second_run_keeps_them_without_a_variable(jobs):
    run = playbook(INVENTORY, "site.yml", **PARTITIONS)
    assert (run.status, run.total("changed")) == (0, 0)


def test_slurm_that_is_too_old_to_upgrade_is_refused(tmp_path):
    root("old", f"{INSTALL} slurmctld && echo ClusterName=old > /etc/slurm/slurm.conf")
    (tmp_path / "hosts.ini").write_text("[slurm_controller]\nold\n[slurm_compute]\nold\n")
    before = snapshot("old")
    run = playbook(tmp_path / "hosts.ini", "playbooks/adopt.yml")
    assert run.status != 0
    assert f"Slurm {SLURM_VERSION} cannot read the state of 22.05.8" in run.text
    assert sorted(snapshot("old") ^ before) == []
