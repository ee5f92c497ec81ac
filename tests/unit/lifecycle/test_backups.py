import shutil

import pytest
import temporary_root
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.records import CLUSTER_FORMAT, RecordStore
from ansible_collections.gpuhpc.cluster.plugins.module_utils._lifecycle import backups, restoring
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import recovery
from builders import cluster, job
from temporary_root import Queue, contents


def restore(archive, running=(), **jobs):
    return restoring.restore(archive, restoring.NodesJobs(running, **jobs), 1000, check_mode=False)


@pytest.fixture
def root(tmp_path, monkeypatch):
    root = temporary_root.make(tmp_path / "root", monkeypatch)
    with RecordStore().locked():
        RecordStore().cluster_path.write_text(CLUSTER_FORMAT.serialize(cluster()))
    return root


@pytest.fixture
def archive(root, tmp_path):
    return backups.write(tmp_path / "backups", Queue(job(7, state="RUNNING", NodeList="n1"), job(8)))


def test_lost_controller_comes_back_whole(root, archive):
    before = contents(root)
    shutil.rmtree(root)
    assert restore(archive, ["7"])["changed"]
    marker = recovery.read()
    assert (marker["is_complete"], marker["kept"]["slurm_cluster_name"]) == (True, "lab")
    recovery.PATH.unlink()
    assert RecordStore().read_cluster() == {**cluster(), "first_job_id": 1009}
    RecordStore().cluster_path.write_text(CLUSTER_FORMAT.serialize(cluster()))
    assert contents(root) == before


def test_restore_raises_the_ids_above_every_job_seen_and_names_the_lost(root, archive):
    shutil.rmtree(root)
    assert restore(archive, ["7", "14"], started=["3", "9", "10"], may_end=True)["summary"][:2] == [
        "new jobs get ids from 1014 on, 1000 above the last one known",
        "the jobs 9-10,14 started after the backup, which does not know that",
    ]


def test_archive_is_private_and_alone_in_its_folder(archive):
    assert (archive.stat().st_mode & 0o777, list(archive.parent.iterdir())) == (0o600, [archive])


def test_backup_without_the_queue_is_not_written(root, tmp_path):
    (root / "state/job_state").unlink()
    with pytest.raises(ClusterError, match="No whole backup"):
        backups.write(tmp_path / "backups", Queue())
    assert list((tmp_path / "backups").iterdir()) == []


def test_running_cluster_is_not_overwritten(archive):
    with pytest.raises(ClusterError, match="This controller has a cluster"):
        restore(archive)


@pytest.mark.parametrize(
    ("cut", "jobs", "message"), [(40, [], "no whole backup"), (0, ["7", "12", "9"], "would end them: 9, 12")]
)
def test_refused_restore_writes_nothing(root, archive, cut, jobs, message):
    shutil.rmtree(root)
    archive.write_bytes(archive.read_bytes()[: -cut or None])
    with pytest.raises(ClusterError, match=message):
        restore(archive, jobs)
    assert not root.exists()


def test_restore_that_was_cut_short_goes_on(root, archive):
    recovery.write("playbooks/restore.yml", {}, is_complete=False)
    (root / "state/job_state").write_text("half")
    assert restore(archive)["changed"]
    assert (root / "state/job_state").read_text() == "jobs"


@pytest.mark.parametrize("is_complete", [False, True])
def test_check_mode_foresees_a_change_only_until_the_restore_is_done(archive, monkeypatch, is_complete):
    recovery.write("playbooks/restore.yml", {}, is_complete=is_complete)
    monkeypatch.setattr(restoring.Slurmctld, "is_running", lambda _self: True)
    assert restoring.restore(archive, restoring.NodesJobs(), 1000, check_mode=True)["changed"] != is_complete
