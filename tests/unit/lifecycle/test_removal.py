import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._lifecycle import removal
from ansible_collections.gpuhpc.cluster.plugins.module_utils._lifecycle.cluster_change import Consent
from builders import cluster, job, record

RECORDS = {"g1": record("g1", gpus=4), "g2": record("g2", gpus=2), "g3": {**record("g3"), "inventory_name": "10.0.0.3"}}


@pytest.mark.parametrize(
    ("typed", "names"), [(["g[1", "2]"], {"g1", "g2"}), (["10.0.0.3", ""], {"g3"}), (["g3", "gone"], {"g3", "gone"})]
)
def test_hosts_go_by_either_name(typed, names):
    assert removal.resolve(typed, RECORDS, ["gone"]) == names


@pytest.mark.parametrize("typed", ["g4", "g*", "g[a-b]", "g[1-99999999999]", "g1 g2", "g[1:2]", "g" * 5000])
def test_anything_else_is_refused(typed):
    with pytest.raises(ClusterError, match=r"has no host|Give names or ranges"):
        removal.resolve([typed], RECORDS, [])


@pytest.mark.parametrize(
    ("required", "size", "gres", "may_strand", "cause"),
    [
        ("g1", 1, "N/A", True, "would cancel them: 7 of ada"),
        ("", 1, "gres/gpu:3", False, "No other node suits these queued jobs: 7 of ada"),
        ("", 3, "N/A", False, "No other node suits"),
    ],
)
def test_queued_job_that_needs_the_node_stops_its_removal(required, size, gres, may_strand, cause):
    queue = [job(ReqNodes=required, NumNodes=size, tres_per_node=gres)]
    with pytest.raises(ClusterError, match=cause):
        removal.refuse_to_lose(queue, cluster(), RECORDS, {"g1"}, Consent(may_strand=may_strand))
