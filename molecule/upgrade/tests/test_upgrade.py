"""A cluster that the released commit built keeps all that it has under today's code. The tests build on each other."""

import subprocess
from types import SimpleNamespace

import pytest
from held_jobs import HeldJob, running_job
from support import MPICH, as_user, host, node_state, playbook, wait_until

from lab import hosts
from lab.paths import REPO

RELEASE = "9477e14"
INVENTORY = str(REPO / "molecule/upgrade/inventory")
# Ids and quotas, the key, the addresses, and the history of the first job.
ON_THE_CONTROLLER = (
    "id ada; id bob; sacctmgr -nP show association format=account,user,grptres; sha256sum /etc/munge/munge.key; "
    "grep -oE '(NodeAddr|SlurmctldHost)=\\S+' /etc/slurm/slurm.conf; sacct -anPX --jobs=1 --format=user,state,alloctres"
)
ON_THE_NODE = "id ada; ls -d /usr/local/cuda-*; cat /opt/gpuhpc/modulefiles/cuda/.modulerc /scratch/users/demo/data"


def kept():
    return host("ctl").check_output(ON_THE_CONTROLLER), host("gpu01").check_output(ON_THE_NODE)


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    checkout, backups = tmp_path_factory.mktemp("release"), tmp_path_factory.mktemp("backups")
    subprocess.run(
        ["tar", "-xC", checkout], input=subprocess.check_output(["git", "archive", RELEASE], cwd=REPO), check=True
    )
    assert playbook(INVENTORY, "site.yml", checkout=checkout).status == 0
    as_user("ctl", "srun --gres=gpu:1 sh -c 'echo results > $USER_SCRATCH/data'")
    wait_until(lambda: "COMPLETED" in kept()[0])
    running, queued = running_job("--gres=gpu:1"), HeldJob("--gres=gpu:2")
    queued.assert_waits()
    assert playbook(INVENTORY, "playbooks/backup.yml", checkout=checkout, backup_dest=str(backups)).status == 0
    [backup] = backups.iterdir()
    return SimpleNamespace(kept=kept(), running=running, queued=queued, backup=backup)


def assert_whole(old):
    assert kept() == old.kept
    assert [job.field("State") for job in (old.running, old.queued)] == ["RUNNING", "PENDING"]


def test_todays_run_keeps_it_all(old):
    assert "cuda/12.9.1 default" in old.kept[1]
    assert "physics|bob|gres/gpu=1" in old.kept[0]
    assert playbook(INVENTORY, "site.yml").status == 0
    assert_whole(old)


def test_second_run_changes_nothing(old):
    run = playbook(INVENTORY, "site.yml")
    assert (run.status, run.total("changed")) == (0, 0)


def test_pmix_works_beside_the_old_job(old):
    assert as_user("ctl", f"srun --jobid={old.running.id} --overlap --mpi=pmix printenv PMIX_RANK") == "0"


def test_old_backup_restores_under_the_jobs(old):
    hosts.reimage("upgrade", "ctl")
    assert playbook(INVENTORY, "playbooks/restore.yml", restore_file=str(old.backup)).status == 0
    assert_whole(old)


def test_another_build_of_mpich_waits_for_the_jobs(old):
    for name in ("ctl", "gpu01"):
        host(name).check_output(f"cd {MPICH}/.gpuhpc && mv *.sha256 mpich-earlier.sha256")
    library = f"stat --dereference --format=%z {MPICH}/lib/libmpi.so"
    before = host("gpu01").check_output(library)

    run = playbook(INVENTORY, "site.yml", "--tags=mpich")
    assert run.status == 0
    assert "a new build of mpich waits until no job runs" in run.text
    assert host("gpu01").check_output(library) == before

    old.running.finish()
    old.queued.devices()
    old.queued.finish()
    assert playbook(INVENTORY, "site.yml", "--tags=mpich").status == 0
    assert host("gpu01").check_output(library) != before
    assert not host("gpu01").file(f"{MPICH}/.gpuhpc/mpich-earlier.sha256").exists
    wait_until(lambda: node_state("ctl", "gpu01") == "idle")
