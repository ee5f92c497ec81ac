"""A node's own part of a repair."""

from types import SimpleNamespace

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._health import known_gpus, shares
from ansible_collections.gpuhpc.cluster.plugins.module_utils._health.faults import BLOCKING, FATAL, REBOOT, RESET, Fault
from ansible_collections.gpuhpc.cluster.plugins.module_utils._health.health_settings import Settings
from ansible_collections.gpuhpc.cluster.plugins.module_utils._repair import cures, incidents, node_repair
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import job_runs
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm.slurmctld import NodeState

ECC = Fault("ecc", "ECC errors", FATAL, RESET, "GPU-a")
LEFTOVER = Fault("leftovers", "held", BLOCKING, REBOOT, "GPU-a")
GRANTED = "gpuhpc repair: under way: a reset"


@pytest.fixture
def node(tmp_path, monkeypatch):
    node = SimpleNamespace(done=[], jobs=[], troubles={}, server=None, reset_problem="")
    places = {
        (incidents, "PATH"): tmp_path / "incident",
        (cures, "REBOOT_ASKED"): tmp_path / "asked",
        (cures, "services_to_stop"): lambda: ["slurmd"],
        (cures, "reset"): lambda addresses, _units: node.done.append(addresses) or node.reset_problem,
        (cures, "restore_after_reset"): lambda units: node.done.append(units),
        (cures, "reboot"): lambda: node.done.append(REBOOT),
        (cures, "what_forbids_a_reboot"): lambda: node.server,
        (job_runs, "on_node"): lambda _name: node.jobs,
        (shares, "troubles"): lambda _mounts: node.troubles,
        (known_gpus, "read"): lambda: [{"uuid": "GPU-a", "address": "0000:10:00"}],
    }
    for (owner, name), value in places.items():
        monkeypatch.setattr(owner, name, value)
    return node


def look(*faults, reason=GRANTED, repair=True, has_nvswitch=False):
    state = NodeState(frozenset({"DRAIN"} if reason else ()), reason)
    incident = node_repair.NodeRepair("n1", Settings(repair=repair), has_nvswitch, state, faults).advance(
        incidents.read()
    )
    incidents.store(incident)
    return incident and incident.stage


def test_reset_then_reboot_then_no_more(node):
    assert [look(ECC, reason="gpuhpc health: x"), look(ECC), look(ECC)] == ["found", "checking", "rebooting"]
    cures.REBOOT_ASKED.unlink()
    assert [look(ECC), look(ECC), look(ECC, reason="gpuhpc health: x")] == ["incurable"] * 3
    assert node.done == [["0000:10:00"], ["slurmd"], REBOOT]
    assert look(reason="") is None


def test_gpus_on_a_switch_are_reset_together(node):
    assert [look(ECC, has_nvswitch=True), look(), look(reason="")] == ["checking", "cured", None]
    assert node.done == [[], ["slurmd"]]


def test_reset_that_failed_is_followed_by_a_reboot_though_no_fault_shows(node):
    node.reset_problem = "in use"
    assert [look(ECC), look()] == ["checking", "rebooting"]


@pytest.mark.parametrize(
    "obstacle", [{"jobs": ["a job"]}, {"troubles": {"/home": "does not answer"}}, {"server": "the controller"}]
)
def test_nothing_reboots_beside(node, obstacle):
    vars(node).update(obstacle)
    assert {look(LEFTOVER) for _look in range(3)} == {"incurable" if node.server else "found"}
    assert node.done == []


@pytest.mark.parametrize("options", [{"repair": False}, {"reason": "bad fan"}, {"reason": "gpuhpc health: x"}])
def test_nothing_happens_without_consent_and_a_turn(node, options):
    for _look in range(3):
        look(ECC, LEFTOVER, **options)
    assert node.done == []


def test_change_of_ours_is_no_incident(node):
    assert look(ECC, reason="gpuhpc: being changed") is None


def test_incident_travels_behind_an_admins_comment():
    incident = incidents.Incident(7, faults=[ECC._replace(text='a "b"\nc')])
    comment = incidents.in_comment(incidents.in_comment("rack 4", incidents.Incident(1)), incident)
    assert (incidents.from_comment(comment), incidents.in_comment(comment, None)) == (incident, "rack 4")
    assert [incidents.from_comment(text) for text in ("rack 4", comment[:-9], "gpuhpc-incident=")] == [None] * 3
