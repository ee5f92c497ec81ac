from types import SimpleNamespace

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._health import gpu_claims
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import host_slurm, step_processes


@pytest.fixture
def node(tmp_path, monkeypatch):
    """The job 5 runs on GPU 0, and the controller does not know it."""
    node = SimpleNamespace(steps=[step_processes.Step("5", False, True, 1)], stdout="")
    monkeypatch.setattr(gpu_claims, "FOLDER", tmp_path)
    monkeypatch.setattr(gpu_claims, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(gpu_claims, "attempt", lambda _command: node)
    monkeypatch.setattr(host_slurm, "node_name", lambda: "n1")
    monkeypatch.setattr(step_processes, "read", lambda: node.steps)
    gpu_claims.claim("5", ["0"])
    return node


@pytest.mark.parametrize("gpus", [["0", "1"], []])
def test_job_is_kept_off_until_the_forgotten_one_has_ended(node, gpus):
    with pytest.raises(ClusterError, match="The job 5 may still have a GPU of the job 6"):
        gpu_claims.claim("6", gpus)
    node.steps.clear()
    gpu_claims.claim("6", gpus)


def test_other_gpus_and_known_jobs_hold_nobody_up(node, tmp_path):
    gpu_claims.claim("6", ["1"])
    node.stdout = "5\n"
    gpu_claims.claim("7", [])
    assert [(tmp_path / gpu).read_text() for gpu in "01"] == ["5", "6"]
