from types import SimpleNamespace

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._gpu.gpu_load import Load
from ansible_collections.gpuhpc.cluster.plugins.module_utils._usage import sampler, usage_settings
from ansible_collections.gpuhpc.cluster.plugins.module_utils._usage.parts import Part
from ansible_collections.gpuhpc.cluster.plugins.module_utils._usage.tally import Tally


@pytest.mark.parametrize(
    ("whole", "by_pid", "idle_seconds"),
    [
        # What an H100 answered while both processes worked, the second more than the first.
        (62, {1167: 62}, 0),
        (0, {}, 5),
    ],
)
def test_job_on_shards_is_idle_only_while_its_whole_gpu_is(monkeypatch, tmp_path, whole, by_pid, idle_seconds):
    monkeypatch.setattr(sampler.courier, "FOLDER", tmp_path)
    monkeypatch.setattr(sampler, "time", SimpleNamespace(time=iter(range(1, 6)).__next__))
    monkeypatch.setattr(sampler.gpu_load, "load", lambda *_gpu: Load(whole, 9878))
    monkeypatch.setattr(sampler.gpu_load, "percent_by_pid", lambda *_gpu: by_pid)
    monkeypatch.setattr(sampler.gpu_load, "mib_by_pid", lambda *_gpu: {1167: 2884, 1188: 6980})
    service = sampler.Sampler("n1", usage_settings.Settings(), None)
    service.devices, service.owners.jobs = [SimpleNamespace(uuid="GPU-a")], {1167: 1, 1188: 2}
    jobs = [Part(job, 0, 1000, "n1", gpus=[Tally("GPU-a", "0", "h100", 81559, is_shared=True)]) for job in (1, 2)]
    for _second in range(5):
        service.sample(None, jobs)
    assert [(job.gpus[0].idle_seconds, job.gpus[0].peak_mib) for job in jobs] == [
        (idle_seconds, 2884),
        (idle_seconds, 6980),
    ]
