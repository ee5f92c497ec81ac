"""A controller whose files all lie in one folder, and a slurmctld that only answers questions."""

from ansible_collections.gpuhpc.cluster.plugins.module_utils._accounting import accounting_settings, database
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.records import RecordStore
from ansible_collections.gpuhpc.cluster.plugins.module_utils._lifecycle import backups, restoring
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import host_slurm, other_slurm, recovery
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm.slurmctld import Slurmctld
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import installed_conf


class Queue:
    def __init__(self, *jobs, nodes=("n1",)):
        self.jobs, self.names = list(jobs), nodes

    def queue(self):
        return self.jobs

    def setting(self, key):
        return {"NEXT_JOB_ID": "9"}[key]

    def nodes(self):
        return dict.fromkeys(self.names)


def make(root, monkeypatch):
    """With a configuration, a state and a key, and no records."""
    places = {
        (backups, "MANIFEST"): root / "backup.json",
        (restoring, "MANIFEST"): root / "backup.json",
        (backups, "KEY"): root / "munge.key",
        (recovery, "PATH"): root / "takeover.json",
        (accounting_settings, "PATH"): root / "accounting.json",
        (database, "CLIENT_FILE"): root / "client.cnf",
        (host_slurm, "CONFIGURATIONS"): (str(root / "slurm/slurm.conf"),),
        (installed_conf, "SLURM_CONF"): root / "slurm/slurm.conf",
        (backups, "SAVE_SECONDS"): 0,
        (other_slurm, "daemons"): list,
        (Slurmctld, "is_running"): lambda _self: False,
        (RecordStore.__init__, "__defaults__"): (root / "records",),
    }
    for (owner, name), value in places.items():
        monkeypatch.setattr(owner, name, value)
    files = {
        "slurm/slurm.conf": f"ClusterName=lab\nStateSaveLocation={root}/state\n",
        "state/job_state": "jobs",
        "state/node_state": "nodes",
        "munge.key": "secret",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    (root / "munge.key").chmod(0o600)
    return root


def contents(root):
    return {
        path.relative_to(root): (path.read_bytes(), path.stat().st_mode) for path in root.rglob("*") if path.is_file()
    }
