"""The lab's GPU models as the MIG code sees them, and a driver that keeps them in memory."""

from dataclasses import replace

from ansible_collections.gpuhpc.cluster.plugins.module_utils._gpu import nvml
from ansible_collections.gpuhpc.cluster.plugins.module_utils._mig.mig_gpus import Gpu, Profile

from lab import gpus

A100 = "a100-sxm4-40gb"


def gpu(model=A100, index=0):
    profiles = tuple(Profile(name, *shape[1:]) for name, shape in gpus.mig_profiles(model).items())
    ids = (int(gpus.MODELS[model]["device_id"] + "10de", 16), 0x134F10DE)
    return Gpu(index, gpus.MODELS[model]["name"], index, ids, bool(profiles), profiles=profiles)


class MemoryDriver:
    def __init__(self, *models, hides_profiles=False):
        self.state = [gpu(model, index) for index, model in enumerate(models)]
        self.hides_profiles, self.needs_reset = hides_profiles, False
        self.failing_profiles, self.pids, self.touched = set(), {}, set()

    def gpus(self):
        return [
            replace(each, profiles=()) if self.hides_profiles and not each.is_enabled else each for each in self.state
        ]

    def working_pids(self, gpu):
        return self.pids.get(gpu.index, set())

    def update(self, gpu, **changes):
        self.touched.add(gpu.index)
        self.state[gpu.index] = replace(self.state[gpu.index], **changes)

    def set_mode(self, gpu, enabled):
        assert enabled or not self.state[gpu.index].slices
        self.update(gpu, will_be_enabled=enabled)
        if self.needs_reset and enabled != self.state[gpu.index].is_enabled:
            return nvml.ERROR_RESET_REQUIRED
        self.update(gpu, is_enabled=enabled)
        return 0

    def set_slices(self, gpu, wanted):
        assert self.state[gpu.index].is_enabled
        self.update(gpu, slices=())
        for each in wanted:
            if each.profile in self.failing_profiles:
                raise nvml.NvmlError("Unknown Error", 999)
            self.update(gpu, slices=tuple(sorted((*self.state[gpu.index].slices, each))))
