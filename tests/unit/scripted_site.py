"""A cluster of two nodes in a temporary folder, with a scripted controller."""

from contextlib import contextmanager

from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.records import RecordStore
from ansible_collections.gpuhpc.cluster.plugins.module_utils._lifecycle.cluster_change import ClusterChange, Consent
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import job_losses
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm.slurmctld import Jobs, NodeState, NoSlurmctld
from builders import BASE_SLURM_CONF, cluster, record


def job_on(*nodes):
    return Jobs(frozenset(nodes), frozenset({"all"}))


class ScriptedController(NoSlurmctld):
    def __init__(self):
        self.calls, self.job_answers, self.load_errors = [], [Jobs()], []
        self.queued, self.late, self.is_gated = [], [], False
        self.states = {name: NodeState(frozenset({"IDLE"})) for name in ("g1", "g2")}

    def nodes(self, only=""):
        return self.states

    def whole_queue(self):
        return self.queued

    @contextmanager
    def holding_submissions(self):
        self.queued, self.is_gated = [*self.queued, *self.late], True
        yield
        self.is_gated = False

    def is_running(self):
        return True

    def jobs(self):
        return self.job_answers.pop(0) if len(self.job_answers) > 1 else self.job_answers[0]

    def drain(self, names, reason):
        self.calls.append(f"drain {','.join(sorted(names))}: {reason}")
        return True

    def undrain(self, names):
        self.calls += [f"undrain {name}" for name in names]

    def load(self, settings, restart):
        self.calls.append("restart" if restart else "reconfigure")
        if self.load_errors:
            raise self.load_errors.pop()


class Site:
    """Two nodes, g1 and g2, already running."""

    def __init__(self, root):
        self.root, self.slurm = root, ScriptedController()
        self.base = f"{BASE_SLURM_CONF}StateSaveLocation={root}\n"
        self.apply(record("g1", gpus=2), record("g2", gpus=2), settings={})
        (root / "clustername").touch()
        self.slurm.calls.clear()

    def apply(self, *records, settings=None, accept=(), check_mode=False, removed=(), lost=""):
        consent = Consent(job_losses.parse_ids([lost]))
        change = ClusterChange(RecordStore(self.root / "records"), self.root / "etc", self.slurm, check_mode, consent)
        return change.apply(
            None if settings is None else cluster(self.base, **settings), list(records), accept, removed
        )

    def files(self):
        return {path: path.read_text() for path in self.root.rglob("*") if path.is_file()}

    def conf(self):
        return (self.root / "etc/slurm.conf").read_text()
