import pytest
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._report import absences
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._report.journal import Entry


@pytest.mark.parametrize(
    ("changed", "title", "outdated"),
    [("n1 n2", "NFS", ["n3"]), ("n1", "NFS", []), ("n1 n2", "Guide", []), ("n1 n2 n3", "NFS", [])],
)
def test_absent_node_is_outdated_by_what_jobs_need_and_all_others_got(changed, title, outdated):
    entries = [Entry(host, "change", "x", title) for host in changed.split()]
    assert absences.outdated(entries, ["NFS"], ["n1", "n2"], ["n3"]) == outdated
