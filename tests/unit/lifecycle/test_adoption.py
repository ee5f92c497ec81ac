import os
import tarfile
from types import SimpleNamespace

import pytest
import temporary_root
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._lifecycle import adoption, controller
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import recovery
from builders import job
from temporary_root import Queue, contents


@pytest.fixture
def old(tmp_path, monkeypatch):
    root, steps = temporary_root.make(tmp_path / "root", monkeypatch), []
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(adoption, "stop_daemons", lambda: steps.append("stop"))
    monkeypatch.setattr(controller, "close", lambda _slurm, nodes, _reason: steps.append(f"drain {','.join(nodes)}"))
    wanted = {"cluster_name": "lab", "state_folder": str(root / "ours"), "partitions": ["all"], "nodes": ["n1"]}
    wanted |= {"uid": os.getuid(), "gid": os.getgid(), "database": "slurm_acct_db", "database_host": ""}

    def adopt(slurm=None, **changes):
        return adoption.take_state(tmp_path / "backups", wanted | changes, slurm or Queue(job(8)))

    return SimpleNamespace(root=root, steps=steps, adopt=adopt)


def test_state_is_backed_up_and_kept(old):
    with tarfile.open(old.adopt()) as archive:
        assert {"slurm.conf", "munge.key", "job_state"} <= {name.rpartition("/")[2] for name in archive.getnames()}
    assert old.steps == ["drain n1", "stop"]
    assert [(old.root / name).read_text() for name in ("ours/job_state", "state/job_state", "ours/clustername")] == [
        "jobs",
        "jobs",
        "lab",
    ]
    assert recovery.read()["is_complete"]


def test_second_adoption_leaves_the_new_state_alone(old):
    old.adopt()
    (old.root / "ours/job_state").write_text("newer jobs")
    assert (old.adopt(), (old.root / "ours/job_state").read_text()) == (None, "newer jobs")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"slurm": Queue(job(8, Partition="batch"))}, "Queued jobs need the partition batch"),
        ({"slurm": Queue(nodes=["n1", "n2"])}, "has the node n2"),
        ({"slurm": SimpleNamespace(queue=lambda: None)}, "does not answer"),
        ({"cluster_name": "other"}, "The cluster is named 'lab'"),
    ],
)
def test_refusal_touches_nothing(old, changes, message):
    before = contents(old.root)
    with pytest.raises(ClusterError, match=message):
        old.adopt(**changes)
    assert (contents(old.root), old.steps) == (before, [])


def test_history_in_another_database_is_not_left_behind(old):
    (old.root / "slurm/slurmdbd.conf").write_text("StorageLoc=history\n")
    with pytest.raises(ClusterError, match="accounting_database_name: history"):
        old.adopt()
