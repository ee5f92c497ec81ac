import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils import lost_jobs
from ansible_collections.gpuhpc.cluster.plugins.module_utils.slurmctld import NodeState, Slurmctld

BOOT = 1000
OUR_REASON = "gpuhpc: rebooted under its jobs"


class Controller(Slurmctld):
    def __init__(self, flags="MIXED", reason=""):
        self.state, self.downs = NodeState(frozenset(flags.split("+")), reason), []

    def nodes(self, only=""):
        return {"n1": self.state}

    def set_down(self, name, reason):
        self.downs.append(reason)


@pytest.fixture
def look(tmp_path, monkeypatch):
    monkeypatch.setattr(lost_jobs, "HAS_LOOKED", tmp_path / "looked")
    monkeypatch.setattr(lost_jobs, "boot_time", lambda: BOOT)

    def downs(queue, controller=None, has_live_steps=False):
        monkeypatch.setattr(lost_jobs, "run", lambda *_, **__: queue)
        monkeypatch.setattr(lost_jobs, "has_live_steps", lambda: has_live_steps)
        controller = controller or Controller()
        lost_jobs.report(controller, "n1")
        return controller.downs

    return downs


@pytest.mark.parametrize("queue", ["4 RUNNING 999\n", "4_1 SUSPENDED 10\n", "5 RUNNING 1001\n6+0 STOPPED 999\n"])
def test_job_from_before_the_boot_is_lost(look, queue):
    assert look(queue) == [OUR_REASON]


@pytest.mark.parametrize("queue", ["", "4 RUNNING 1001\n", "4 CONFIGURING 900\n", "4 PENDING N/A\n"])
def test_other_jobs_leave_the_node_alone(look, queue):
    assert look(queue) == []


def test_live_step_overrules_the_clock(look):
    assert look("4 RUNNING 999\n", has_live_steps=True) == []


def test_node_looks_once_in_a_boot(look):
    assert (look(""), look("4 RUNNING 999\n")) == ([], [])


@pytest.mark.parametrize(("flags", "kept"), [("MIXED+DRAIN", "bad fan"), ("MIXED", OUR_REASON)])
def test_only_the_reason_of_a_present_drain_is_kept(look, flags, kept):
    assert look("4 RUNNING 999\n", Controller(flags, "bad fan")) == [kept]
