from types import SimpleNamespace

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._health import lost_jobs
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import step_processes
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm.slurmctld import NodeState, Slurmctld

BOOT = 1000
OUR_REASON = "gpuhpc: rebooted under its jobs"
SCOPE_HOLDER = "/usr/sbin/slurmstepd\0infinity\0"


class Controller(Slurmctld):
    def __init__(self, flags="MIXED", reason=""):
        self.state, self.downs = NodeState(frozenset(flags.split("+")), reason), []

    def nodes(self, only=""):
        return {"n1": self.state}

    def setting(self, key):
        return {"BOOT_TIME": "2026-01-01T00:00:00"}[key]

    def set_down(self, name, reason):
        self.downs.append(reason)


@pytest.fixture
def look(tmp_path, monkeypatch):
    monkeypatch.setattr(lost_jobs, "HAS_LOOKED", tmp_path / "looked")
    monkeypatch.setattr(lost_jobs, "AGREED_WITH", tmp_path / "agreed")
    monkeypatch.setattr(lost_jobs, "boot_time", lambda: BOOT)
    monkeypatch.setattr(step_processes, "PROCESSES", tmp_path)

    def downs(queue, controller=None, processes=(), uid=0):
        for pid, title in enumerate(["/sbin/init\0", *processes], 1):
            (tmp_path / str(pid)).mkdir(exist_ok=True)
            (tmp_path / str(pid) / "cmdline").write_text(title)
            (tmp_path / str(pid) / "status").write_text(f"PPid:\t1\nUid:\t{uid}\t0\t0\t0\n")
        monkeypatch.setattr(lost_jobs, "run", lambda *_, **__: queue)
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


@pytest.mark.parametrize("step", ["4.batch", "4.0", "4.extern stepmgr"])
def test_live_step_overrules_the_clock(look, step):
    assert look("4 RUNNING 999\n", processes=[SCOPE_HOLDER, f"slurmstepd: [{step}]\0\0"]) == []


def test_users_process_with_a_steps_title_is_no_step(look):
    assert look("4 RUNNING 999\n", processes=["slurmstepd: [4.batch]\0"], uid=1000) == [OUR_REASON]


def test_holder_of_the_cgroup_v2_scope_is_no_step(look):
    assert look("4 RUNNING 999\n", processes=[SCOPE_HOLDER]) == [OUR_REASON]


def test_node_looks_once_in_a_boot(look):
    assert (look(""), look("4 RUNNING 999\n")) == ([], [])


@pytest.mark.parametrize(("flags", "kept"), [("MIXED+DRAIN", "bad fan"), ("MIXED", OUR_REASON)])
def test_only_the_reason_of_a_present_drain_is_kept(look, flags, kept):
    assert look("4 RUNNING 999\n", Controller(flags, "bad fan")) == [kept]


@pytest.mark.parametrize(("context", "in_prolog"), [("prolog_slurmd", []), ("prolog_task", ["scontrol requeue 7"])])
def test_after_a_takeover_only_jobs_that_stay_without_processes_are_requeued(tmp_path, monkeypatch, context, in_prolog):
    (tmp_path / "20").mkdir()
    (tmp_path / "20/environ").write_text(f"SLURM_JOB_ID=7\0SLURM_SCRIPT_CONTEXT={context}\0")
    monkeypatch.setattr(step_processes, "PROCESSES", tmp_path)
    monkeypatch.setattr(step_processes, "SLURMD_UID", tmp_path.stat().st_uid)
    commands, steps = [], [step_processes.Step("4", False, True, 1)]
    queue = "4 n1 None\n5 n1 None\n6 n2 None\n7 n1 Prolog\n8 n1 None\n9 n1 None\n"

    def run(command):
        commands.append(" ".join(command))
        return queue

    def attempt(command):
        commands.append(" ".join(command))
        return SimpleNamespace(stderr="Requested operation is presently disabled for job 9" * ("9" in command))

    monkeypatch.setattr(lost_jobs, "AGREED_WITH", tmp_path / "agreed")
    monkeypatch.setattr(lost_jobs, "run", run)
    monkeypatch.setattr(lost_jobs, "attempt", attempt)
    monkeypatch.setattr(step_processes, "read", lambda: steps)
    monkeypatch.setattr(lost_jobs.time, "sleep", lambda _seconds: steps.append(steps[0]._replace(job="8")))
    lost_jobs.requeue_after_takeover(Controller(), "n1")
    assert commands[2:] == ["scontrol requeue 5", *in_prolog, "scontrol requeue 9", "scancel 9"]

    queue = "4 n1 None\n"
    commands.clear()
    for _check in range(2):
        lost_jobs.requeue_after_takeover(Controller(), "n1")
    assert [each.split()[0] for each in commands] == ["squeue"]
