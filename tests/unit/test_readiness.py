import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils import readiness
from ansible_collections.gpuhpc.cluster.plugins.module_utils.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils.slurmctld import NodeState, Slurmctld


class ScriptedController(Slurmctld):
    def __init__(self, *states):
        self.states, self.undrained = list(states), []

    def nodes(self):
        flags, reason = self.states.pop(0)
        return {"n1": NodeState(frozenset(flags.split("+")), reason)}

    def undrain(self, names):
        self.undrained += names


def test_resumed_node_must_answer_before_the_run_is_green():
    slurm = ScriptedController(("IDLE+DRAIN", "gpuhpc: x"), ("IDLE+NOT_RESPONDING", ""), ("IDLE", ""))
    assert readiness.wait(slurm, ["n1"], 600) == {"changed": True, "resumed": ["n1"], "warnings": []}
    assert (slurm.undrained, slurm.states) == (["n1"], [])


@pytest.mark.parametrize(
    ("state", "cause"),
    [(("UNKNOWN", ""), "does not answer"), (("DRAIN+INVALID_REG", "Low RealMemory"), "rejects its hardware .Low Real")],
)
def test_node_that_does_not_register_fails_the_run(state, cause):
    with pytest.raises(ClusterError, match=f"n1 did not register: .*{cause}"):
        readiness.wait(ScriptedController(state), ["n1"], -1)
