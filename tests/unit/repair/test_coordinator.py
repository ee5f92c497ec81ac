"""The controller's part of a repair."""

import time
from dataclasses import replace
from types import SimpleNamespace

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.records import RecordStore
from ansible_collections.gpuhpc.cluster.plugins.module_utils._health.faults import BLOCKING, FATAL, REBOOT, RESET, Fault
from ansible_collections.gpuhpc.cluster.plugins.module_utils._repair import (
    coordinator,
    gpu_history,
    head_start,
    incidents,
    repair_log,
    turns,
)
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import job_runs, reservations
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm.slurmctld import NodeState, Slurmctld

SETTINGS = {"percent": 10, "webhook": "never called", "mail_to": ""}
DAY = 24 * 3600


class Cluster(Slurmctld):
    def __init__(self, size):
        self.states = {f"n{number}": NodeState(frozenset({"IDLE"}), has_gpus=True) for number in range(size)}

    def nodes(self, only=""):
        return dict(self.states)

    def set_drain(self, names, reason):
        self.states[names[0]] = replace(self.states[names[0]], flags=frozenset({"IDLE", "DRAIN"}), reason=reason)

    def fail(self, name, uuid=None, days_ago=0, flags="IDLE"):
        uuid = f"GPU-{name[1:]}" if uuid is None else uuid
        fault = Fault("xid", "an Xid", FATAL, RESET, uuid) if uuid else Fault("nvml", "silent", BLOCKING, REBOOT)
        known = {uuid: {"name": "L40", "address": "0000:10:00", "details": {"serial number": "S1"}}} if uuid else {}
        incident = incidents.Incident(int(time.time()) - days_ago * DAY, "found", [fault], known, fault.cure, True)
        comment = incidents.in_comment("", incident)
        self.states[name] = NodeState(frozenset({flags, "DRAIN"}), "gpuhpc health: x", has_gpus=True, comment=comment)

    def review(self):
        """Each time by a new service, as after a crash."""
        for _review in range(2):
            service = coordinator.Coordinator(self, SETTINGS)
            service.review()
            service.save()
        return [(event["node"], event["event"]) for event in repair_log.read()["outbox"].get("webhook", [])]

    def held_for(self, stage):
        return [name for name, state in self.states.items() if state.reason.startswith(f"gpuhpc repair: {stage}")]


@pytest.fixture(autouse=True)
def controller(tmp_path, monkeypatch):
    places = {
        (RecordStore.__init__, "__defaults__"): (tmp_path,),
        (repair_log, "PATH"): tmp_path / "repairs.json",
        (gpu_history, "FOLDER"): tmp_path / "gpus",
        (turns, "GATHERING_SECONDS"): 0,
        (job_runs, "read"): lambda *_filters: [],
        (reservations, "names"): list,
    }
    for (owner, name), value in places.items():
        monkeypatch.setattr(owner, name, value)


@pytest.mark.parametrize(
    ("size", "faulty", "repaired"), [(1, 1, 1), (2, 1, 1), (2, 2, 0), (4, 2, 1), (4, 3, 0), (30, 15, 3), (30, 16, 0)]
)
def test_share_under_repair(size, faulty, repaired):
    cluster = Cluster(size)
    for number in range(faulty):
        cluster.fail(f"n{number}")
    kinds = [kind for _node, kind in cluster.review()]
    assert len(cluster.held_for("under way")) == repaired
    assert sorted(kinds) == ["drain"] * faulty + (["repair"] * repaired or ["halt"])


def test_busy_node_waits_and_takes_no_turn():
    cluster = Cluster(9)
    cluster.fail("n0", days_ago=1, flags="MIXED")
    cluster.fail("n1")
    cluster.review()
    assert cluster.held_for("under way") == ["n1"]


def test_node_that_does_not_come_back_gives_up_its_turn(monkeypatch):
    cluster = Cluster(9)
    cluster.fail("n0", days_ago=1)
    cluster.fail("n1")
    cluster.review()
    monkeypatch.setattr(coordinator, "REPAIR_SECONDS", -1)
    assert ("n0", "failure") in cluster.review()
    assert (cluster.held_for("failed: not back"), cluster.held_for("under way")) == (["n0"], ["n1"])


@pytest.mark.parametrize(("days", "is_retired"), [((6, 3, 0), True), ((8, 3, 0), False)])
@pytest.mark.parametrize(("names", "uuid"), [(("n0", "n1", "n2"), "GPU-a"), (("n2",) * 3, "")], ids=["GPU", "node"])
def test_third_failure_in_a_week_retires(days, is_retired, names, uuid):
    for name, days_ago in zip(names, days, strict=True):
        cluster = Cluster(9)
        cluster.review()
        cluster.fail(name, uuid, days_ago)
        cluster.review()
    assert cluster.held_for("retired" if is_retired else "under way") == ["n2"]


def test_history_follows_a_gpu_through_its_slots():
    for name in ("n0", "n1"):
        cluster = Cluster(9)
        cluster.fail(name, "GPU-a")
        cluster.review()
    report = gpu_history.report("S1")
    assert all(text in report for text in ("UUID: GPU-a", "in n0 at 0000:10:00: an Xid", "in n1", "nvidia-bug-report"))


def test_head_start_lasts_until_the_job_runs(monkeypatch):
    commands, deleted = [], []
    monkeypatch.setattr(head_start, "attempt", lambda command: commands.append(command[1]))
    monkeypatch.setattr(reservations, "delete", deleted.append)
    raised, steps = [], []
    for state, restarts in (
        ("RUNNING", 0),
        ("COMPLETING", 1),
        ("PENDING", 1),
        ("PENDING", 1),
        ("RUNNING", 1),
        ("PENDING", 2),
    ):
        listing = f"7|7|{state}|None|{restarts}|1|1||mine | gpuhpc: run 1 was requeued (1 of 3 times)\nmore|text"
        monkeypatch.setattr(job_runs, "read", lambda listing=listing: job_runs.parse(listing))
        raised = head_start.give(raised, [] if deleted else ["gpuhpc-requeue-7-1", "course"])
        steps.append((*commands, *deleted))
    gone = "gpuhpc-requeue-7-1"
    assert steps == [(), (), ("update",), ("update", gone), *[("update", "release", gone)] * 2]


@pytest.mark.parametrize(("flags", "later"), [("IDLE", False), ("MIXED", True)])
def test_queue_is_read_only_while_a_job_may_come_back(monkeypatch, flags, later):
    cluster, lookout = Cluster(2), head_start.Lookout()
    cluster.fail("n0", flags=flags)

    def expects_jobs(seconds):
        monkeypatch.setattr(head_start, "time", SimpleNamespace(monotonic=lambda: seconds))
        return lookout.expects_jobs(cluster.states, {"n0": incidents.from_comment(cluster.states["n0"].comment)})

    assert [expects_jobs(seconds) for seconds in (1, 100, 1000)] == [True, True, later]
