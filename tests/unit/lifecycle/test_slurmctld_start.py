import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.runner import Result
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import slurmctld

RESTART, RECONFIGURE = "systemctl restart slurmctld", "scontrol reconfigure"


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts a stopped slurmctld whose state folder has these files. Gives the commands that load something."""

    def start(*files, restart):
        commands = []
        monkeypatch.setattr(slurmctld.Slurmctld, "is_running", lambda _self: False)
        monkeypatch.setattr(
            slurmctld, "attempt", lambda words, **_: commands.append(" ".join(words)) or Result(0, "", "")
        )
        for name in files:
            (tmp_path / name).write_text("cluster|1234")
        slurmctld.Slurmctld().load({"statesavelocation": ("StateSaveLocation", [str(tmp_path)])}, restart)
        return [command for command in commands if command in (RESTART, RECONFIGURE)]

    return start


def test_first_start_saves_the_state_at_once(start):
    assert start(restart=True) == [RESTART, RECONFIGURE]


def test_first_start_that_was_cut_short_begins_again_without_its_id(start, tmp_path):
    assert start("clustername", restart=False) == [RESTART, RECONFIGURE]
    assert (tmp_path / "clustername").read_text() == "cluster"


@pytest.mark.parametrize(("restart", "expected"), [(True, [RESTART]), (False, [RESTART, RECONFIGURE])])
def test_saved_state_keeps_its_id(start, tmp_path, restart, expected):
    assert start("clustername", "job_state", restart=restart) == expected
    assert (tmp_path / "clustername").read_text() == "cluster|1234"
