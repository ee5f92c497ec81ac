from ansible_collections.gpuhpc.cluster.plugins.module_utils._health import (
    health,
    health_settings,
    job_checks,
    job_gpus,
    job_rescue,
    known_gpus,
)
from ansible_collections.gpuhpc.cluster.plugins.module_utils._health.faults import FATAL, Fault
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import job_runs, reservations


def test_failed_job_keeps_the_nodes_that_squeue_no_longer_lists(tmp_path, monkeypatch):
    for name, value in {"SLURM_JOB_ID": "7", "SLURMD_NODENAME": "n2", "SLURM_JOB_NODELIST": "n[1-3]"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(job_gpus, "FOLDER", tmp_path)
    job_gpus.note("7", 1, ["GPU-a"])
    monkeypatch.setattr(known_gpus, "read", list)
    monkeypatch.setattr(health_settings, "read", lambda: health_settings.Settings(requeue=True))
    monkeypatch.setattr(job_checks, "examine", lambda *_: [Fault("ecc", "GPU 0 has errors", FATAL, gpu="GPU-a")])
    monkeypatch.setattr(health, "settle", lambda *_, **__: None)
    monkeypatch.setattr(job_runs, "run", lambda _command: "7|7|COMPLETING|NonZeroExitCode|0|1|1|n2|(null)")
    steps = []
    monkeypatch.setattr(reservations, "create", lambda name, nodes, *_: steps.append((name, *nodes)))
    monkeypatch.setattr(job_rescue, "attempt", lambda command: steps.append(tuple(command)))
    job_checks.after_job()
    assert steps == [("gpuhpc-requeue-7-1", "n1", "n3"), ("scontrol", "requeue", "7")]
