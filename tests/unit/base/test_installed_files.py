import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base import installed_files

PATTERNS = ["/etc/systemd/system/gpuhpc*"]


@pytest.fixture
def unit(tmp_path):
    path = tmp_path / "etc/systemd/system/gpuhpc-names.path"
    path.parent.mkdir(parents=True)
    path.write_bytes(b"[Path]\n")
    path.chmod(0o644)
    return path


def test_content_mode_and_owner_are_read(tmp_path, unit):
    expected = installed_files.fingerprint(b"[Path]\n", 0o644, unit.owner(), unit.group())
    assert installed_files.read(PATTERNS, tmp_path) == {str(unit): expected}
    unit.chmod(0o4644)
    assert installed_files.read(PATTERNS, tmp_path) != {str(unit): expected}


def test_secrets_links_and_huge_files_are_left_to_their_tasks(tmp_path, unit):
    unit.with_name("gpuhpc-link").symlink_to(unit)
    unit.with_name("gpuhpc-huge").write_bytes(bytes(installed_files.LARGEST + 1))
    unit.chmod(0o640)
    assert installed_files.read(PATTERNS, tmp_path) == {}
