import subprocess

import pytest

from lab import bench, hosts


class FirstCommand(Exception):
    pass


@pytest.mark.parametrize("part", bench.PARTS)
def test_part_runs_site_yml_before_it_measures(part, monkeypatch):
    """A snapshot may be missing, or hold older code."""

    def stop(command, **_options):
        raise FirstCommand(*command)

    monkeypatch.setattr(hosts, "up", lambda *_site, **_options: None)
    monkeypatch.setattr(hosts, "down", lambda: None)
    monkeypatch.setattr(subprocess, "run", stop)
    with pytest.raises(FirstCommand) as first:
        bench.PARTS[part]()
    assert first.value.args[0] == "ansible-playbook"
    assert "site.yml" in first.value.args
