import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._rehearsal.state_copy import StateCopy


@pytest.mark.parametrize(("saved", "copied"), [("lab", b"lab|1"), ("lab\n", b"lab|1"), ("lab|2047", b"lab|2047")])
def test_copy_has_a_cluster_id_and_the_real_state_keeps_what_it_had(tmp_path, saved, copied):
    (tmp_path / "clustername").write_text(saved)
    assert StateCopy.take(tmp_path).files["clustername"] == copied
    assert (tmp_path / "clustername").read_text() == saved
