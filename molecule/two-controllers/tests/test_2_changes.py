"""What an admin does to a pair of controllers, beside a running and a queued job."""

import shutil

import damages
import pytest
from jobs_site import run_to_the_end, running, submit
from pair_site import INVENTORY, STORAGE, await_active, await_both, on_login, run
from support import field, host, root, summary, wait_until

from lab import hosts
from lab.paths import REPO

ARCHIVES = "/var/lib/gpuhpc-backups/archives"
SERVED = f"mount -t tmpfs -o mode=755 ctl:/srv {STORAGE}"
KEY = "sha256sum < /etc/munge/munge.key"


@pytest.fixture(autouse=True)
def _no_job_is_lost(_both_ready_and_no_jobs):
    jobs = [running("--nodelist=n1 --gres=gpu:1 --mem=100M"), submit("--nodelist=n1 --gres=gpu:2 --mem=100M")]
    yield
    assert [field(job, "State") for job in jobs] == ["RUNNING", "PENDING"]
    for job in jobs:
        run_to_the_end(job)


@pytest.mark.parametrize(
    ("mount", "cause"),
    [
        (f"cp -a {STORAGE} /var/tmp/copy && mount --bind /var/tmp/copy {STORAGE}", "is not one file system"),
        (f"cp -a {STORAGE} /var/tmp/copy && {SERVED} && cp -a /var/tmp/copy/* {STORAGE}", "is served by a controller"),
        (f"{SERVED} && mkdir {STORAGE}/records", "the cluster's records is not mounted"),
    ],
    ids=["a copy", "served by the primary", "another, empty one"],
)
def test_preflight_refuses_storage(mount, cause):
    root("systemctl stop gpuhpc-failover && systemctl stop slurmctld", "ctl2")
    root(mount, "ctl2")
    result = run("preflight")
    root(f"umount --lazy {STORAGE} && rm -rf /var/tmp/copy && systemctl start gpuhpc-failover", "ctl2")
    assert (result.status, cause in result.text, "adopt.yml" in result.text) == (2, True, False)
    assert root(f"ls -A {STORAGE} | grep proof || true") == ""


def test_each_declared_item_is_repaired():
    damages.assert_all_repaired(INVENTORY, ["failover"])


def test_backup_is_taken_from_a_busy_cluster_and_added_again(tmp_path):
    alone = shutil.copytree(REPO / INVENTORY, tmp_path / "alone")
    (alone / "hosts").write_text(
        (alone / "hosts")
        .read_text()
        .replace("[slurm_backup_controller]\nctl2", "")
        .replace("[slurm_login]", "[slurm_login]\nctl2")
    )
    refused = run("site", "--limit=ctl", inventory=str(alone))
    assert (refused.status, "A new backup controller would cut off" in refused.text) == (2, True)

    assert f"StateSaveLocation {STORAGE}/state to /var/spool/slurmctld" in summary(run("site", inventory=str(alone)))
    assert (
        host("ctl2").run("systemctl is-active slurmctld gpuhpc-failover gpuhpc-repair").stdout.split()
        == ["inactive"] * 3
    )
    assert root("find /etc/slurm /var/lib/gpuhpc/records -type f 2> /dev/null || true", "ctl2") == ""
    assert (root("scontrol ping").count("is UP"), host("ctl").file("/var/lib/gpuhpc/records").is_symlink) == (1, False)
    assert run("site", inventory=str(alone)).total("changed") == 0

    assert f"StateSaveLocation /var/spool/slurmctld to {STORAGE}/state" in summary(run("site"))
    await_both()


def test_new_key_and_a_change_under_limit_reach_the_backup_and_the_drill_passes():
    old = root(KEY)
    assert run("rotate_key").status == 0
    assert root(KEY, "ctl2") == root(KEY) != old
    assert run("site", "--limit=ctl", "--tags=partitions", slurm_partitions={"all": {}, "new": {}}).status == 0
    wait_until(lambda: host("ctl2").file("/etc/slurm/slurm.conf").contains("PartitionName=new"))
    await_both()
    assert "It started the job" in run("failover").text

    await_both()
    root("systemctl stop slurmctld")
    await_active("ctl2")
    assert on_login("srun --partition=new --nodelist=n2 --mem=50M hostname") == "n2"
    # A run starts the primary, which takes back.
    assert run("site").status == 0


def test_lost_primary_is_restored_beside_the_active_backup(tmp_path):
    root("systemctl start gpuhpc-backup")
    archive = tmp_path / "backup.tar.gz"
    archive.write_bytes(host("ctl2").file(root(f"ls {ARCHIVES}/daily-* | tail -1", "ctl2")).content)
    later = running("--nodelist=n2 --gres=gpu:1 --mem=100M")
    root("sleep 6")
    hosts.reimage("two-controllers", "ctl")
    await_active("ctl2")
    assert "kept, which are newer than the backup" in summary(run("restore", restore_file=str(archive)))
    await_both()
    run_to_the_end(later)
