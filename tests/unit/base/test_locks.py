from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.records import RecordStore


def test_no_user_can_take_a_lock_that_an_older_release_left_readable(tmp_path):
    (tmp_path / "lock").touch(0o644)
    with RecordStore(tmp_path).locked():
        assert (tmp_path / "lock").stat().st_mode & 0o777 == 0o600
