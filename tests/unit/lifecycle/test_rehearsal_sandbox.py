"""A rehearsal that is killed leaves no folder."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._rehearsal import sandbox

# As when slurmctld writes a file just after rm has listed its folder.
RM_THAT_FAILS_ONCE = "ip() { :; }; rm() { unset -f rm; false; }"


def test_folder_is_not_made_before_the_process_that_removes_it(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "PARENT", tmp_path)
    monkeypatch.setattr(sandbox, "program", Path)
    monkeypatch.setattr(sandbox.Throwaway, "make_namespaces", lambda *_: sys.exit(len(list(tmp_path.iterdir()))))
    with pytest.raises(SystemExit) as killed, ExitStack() as stack:
        sandbox.Throwaway(stack, {}, tmp_path, None, has_accounts=False)
    assert killed.value.code == 0


def test_folder_goes_although_the_first_removal_fails(tmp_path):
    (tmp_path / "rehearsal/state").mkdir(parents=True)
    script = RM_THAT_FAILS_ONCE + sandbox.HOLDER
    subprocess.run(["sh", "-c", script, "sh", tmp_path / "rehearsal"], stdin=subprocess.DEVNULL, check=True)
    assert list(tmp_path.iterdir()) == []
