import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.formats import Format

THIRD = Format(
    "sample",
    ("megabytes", "owner"),
    "Write it again.",
    upgrades=[lambda old: {"megabytes": old["gigabytes"] * 1024}, lambda old: {**old, "owner": "root"}],
)


@pytest.mark.parametrize(
    "stored",
    [
        {"format": 1, "gigabytes": 2},
        {"format": 2, "megabytes": 2048},
        {"format": 3, "megabytes": 2048, "owner": "root"},
    ],
)
def test_each_older_version_is_upgraded(stored):
    assert THIRD.current(stored, "x") == {"megabytes": 2048, "owner": "root"}


def test_upgrade_raises_the_version_that_is_written():
    assert '"format": 3' in THIRD.serialize({})


@pytest.mark.parametrize("stored", [{"format": 1}, {"format": 3, "owner": "root"}, None])
def test_incomplete_content_gets_the_formats_advice(stored):
    with pytest.raises(ClusterError, match=r"The sample x is incomplete\. Write it again"):
        THIRD.current(stored, "x")
