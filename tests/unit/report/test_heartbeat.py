"""The callback that speaks while a task is silent."""

import runpy
from types import SimpleNamespace as Fake

import pytest

from lab.paths import REPO

HEARTBEAT = runpy.run_path(str(REPO / "plugins/callback/heartbeat.py"))


@pytest.mark.parametrize(("ended", "named"), [([], "a, b"), (["a"], "b"), (["a", "b"], None)])
def test_waiting_hosts_are_named_every_45_seconds(monkeypatch, ended, named):
    lines, clock = [], Fake(now=0)

    def wait(seconds):
        clock.now += seconds
        return clock.now > 100

    monkeypatch.setitem(HEARTBEAT["CallbackModule"].beat.__globals__, "time", Fake(monotonic=lambda: clock.now))
    callback = HEARTBEAT["CallbackModule"]()
    callback._display, callback.has_ended = Fake(display=lines.append), Fake(wait=wait)
    callback.v2_playbook_on_task_start(Fake(name="Build Slurm"), False)
    for name in "ab":
        callback.v2_runner_on_start(Fake(name=name), None)
    for name in ended:
        callback.v2_runner_on_ok(Fake(host=Fake(name=name)))
    callback.beat()
    assert lines == [f"Waiting for {named}: Build Slurm, {time} so far" for time in ("0:45", "1:30") if named]
