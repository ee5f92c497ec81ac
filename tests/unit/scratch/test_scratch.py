import os
import subprocess
import sys
from pathlib import Path

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._scratch import scratch
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._builds import node_zipapp
from builders import node_program


@pytest.fixture
def top(tmp_path):
    (tmp_path / "precious").mkdir()
    (tmp_path / "precious/7").touch()
    (tmp_path / "scratch").mkdir()
    (tmp_path / "scratch").chmod(0o1777)
    return tmp_path / "scratch"


def start(top):
    scratch.lay_out(top)
    scratch.start_job(top, 7, "ann", os.getuid(), os.getgid())
    return top / "gpuhpc/jobs/7"


def test_clean_up_follows_no_link_and_takes_any_depth(top):
    job = start(top)
    (job / "link").symlink_to(top.parent / "precious")
    subprocess.run(["mkdir", "--parents", "d/" * 1500], cwd=job, check=True)
    scratch.end_job(top, 7)
    assert not job.exists()
    assert (top.parent / "precious/7").exists()
    assert (top / "users/ann").stat().st_mode & 0o777 == 0o700


def test_link_in_place_of_our_folder_is_refused(top):
    (top / "gpuhpc").mkdir(mode=0o755)
    (top / "gpuhpc/jobs").symlink_to(top.parent / "precious")
    with pytest.raises(ClusterError, match="root's own folder"):
        scratch.end_job(top, 7)
    assert (top.parent / "precious/7").exists()


def test_folder_that_others_can_write_to_is_refused(top):
    (top / "users").mkdir()
    (top / "users").chmod(0o777)
    with pytest.raises(ClusterError, match="others can write"):
        scratch.lay_out(top)


def test_only_a_new_boot_sweeps_the_jobs_folders(top, monkeypatch):
    job = start(top)
    scratch.lay_out(top)
    assert job.exists()
    monkeypatch.setattr(scratch, "BOOT_ID", Path("/proc/sys/kernel/random/uuid"))
    scratch.lay_out(top)
    assert (job.exists(), (top / "users/ann").exists()) == (False, True)


@pytest.mark.parametrize("text", ["", "[]", '"x"', '{"format": 2}', '{"format": 1}'])
def test_unusable_settings_are_named(tmp_path, monkeypatch, text):
    monkeypatch.setattr(scratch, "SETTINGS", tmp_path / "scratch.json")
    scratch.SETTINGS.write_text(text)
    with pytest.raises(ClusterError, match=r"settings file .*scratch\.json (is unreadable|is incomplete|has format 2)"):
        scratch.read_settings()


def test_node_program_is_reproducible_and_needs_only_the_standard_library(tmp_path):
    first = node_program(tmp_path)
    assert first.read_bytes() == node_zipapp.content()
    load = f"import sys; sys.path.insert(0, '{first}'); import gpuhpc._scratch.scratch_setup"
    subprocess.run([sys.executable, "-IS", "-c", load], check=True)
    usage = subprocess.check_output([sys.executable, "-IS", first, "--help"], text=True)
    assert "prepare-scratch mount the ephemeral disks" in " ".join(usage.split())
