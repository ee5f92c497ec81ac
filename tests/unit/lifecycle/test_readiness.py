import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._lifecycle import readiness
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm.slurmctld import NodeState, Slurmctld


class ScriptedController(Slurmctld):
    def __init__(self, *states, has_shards=False):
        self.states, self.has_shards, self.calls = list(states), has_shards, []

    def nodes(self):
        flags, reason = self.states.pop(0)
        return {"n1": NodeState(frozenset(flags.split("+")), reason, has_shards=self.has_shards)}

    def lift_drain(self, names):
        self.calls += [f"undrain {name}" for name in names]

    def set_drain(self, names, reason):
        self.calls += [f"drain {name}" for name in names]

    def reconfigure(self):
        self.calls.append("reconfigure")


@pytest.mark.parametrize("reason", ["gpuhpc: x", "Duplicate jobid"])
def test_resumed_node_must_answer_before_the_run_is_green(reason):
    slurm = ScriptedController(("IDLE+DRAIN", reason), ("IDLE+NOT_RESPONDING", ""), ("IDLE", ""))
    assert readiness.wait(slurm, ["n1"], 600) == {"changed": True, "resumed": ["n1"], "warnings": []}
    assert (slurm.calls, slurm.states) == (["undrain n1"], [])


@pytest.mark.parametrize(
    ("reason", "is_maintaining", "advice"),
    [("gpuhpc: x", False, ["playbooks/maintain.yml"]), ("gpuhpc: x", True, []), ("fan", True, ["State=RESUME"])],
)
def test_only_other_runs_advise_to_go_on_with_a_maintenance(reason, is_maintaining, advice):
    slurm = ScriptedController(("IDLE+DRAIN", reason))
    warnings = readiness.wait(slurm, ["n1"], 600, in_maintenance=["n1"], is_maintaining=is_maintaining)["warnings"]
    assert all(words in warning for words, warning in zip(advice, warnings, strict=True))


@pytest.mark.parametrize(
    ("reason", "reshaped", "calls"),
    [("gpuhpc: x", [], ["reconfigure", "undrain n1"]), ("fan", ["n1"], ["reconfigure"]), ("fan", [], [])],
)
def test_new_shards_are_tied_to_their_gpus_before_a_job_can_start(reason, reshaped, calls):
    slurm = ScriptedController(*[("IDLE+DRAIN", reason)] * 2, ("IDLE", ""), has_shards=True)
    readiness.wait(slurm, ["n1"], 600, reshaped)
    assert slurm.calls == calls


@pytest.mark.parametrize(
    ("state", "cause"),
    [(("UNKNOWN", ""), "does not answer"), (("DRAIN+INVALID_REG", "Low RealMemory"), "rejects its hardware .Low Real")],
)
def test_node_that_does_not_register_fails_the_run(state, cause):
    with pytest.raises(ClusterError, match=f"n1 did not register: .*{cause}"):
        readiness.wait(ScriptedController(state), ["n1"], -1)


@pytest.mark.parametrize(
    ("state", "is_set"),
    [(("MIXED", "gpuhpc: x"), True), (("MIXED+DRAIN", "gpuhpc: x"), False), (("MIXED+DRAIN", "fan"), False)],
)
def test_leftover_reason_does_not_count_as_a_drain(state, is_set):
    slurm = ScriptedController(state)
    assert (slurm.drain(["n1"], "x"), slurm.calls) == (is_set, ["drain n1"] * is_set)
