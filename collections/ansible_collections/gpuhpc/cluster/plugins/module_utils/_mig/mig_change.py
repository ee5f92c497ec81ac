"""Repartitions a host's GPUs, or leaves them as they were."""

from __future__ import annotations

from collections.abc import Sequence

from .._base.errors import ClusterError
from .._gpu import gpu_holders, nvml
from . import mig_plan
from .mig_driver import MigDriver
from .mig_gpus import Gpu
from .mig_plan import Rule


def busy(gpu: Gpu, pids: set[int]) -> str:
    return f"{gpu.label} is held by {gpu_holders.describe(pids)}. End that, and run again."


def switch_mode(driver: MigDriver, gpu: Gpu, enabled: bool) -> bool:
    """Returns whether the mode is in force. Otherwise a reboot brings it."""
    if gpu.is_enabled == gpu.will_be_enabled == enabled:
        return True
    if gpu.slices and not enabled:
        driver.set_slices(gpu, [])
    if (obstacle := driver.set_mode(gpu, enabled)) == nvml.ERROR_IN_USE:
        with gpu_holders.monitors_paused():
            if (obstacle := driver.set_mode(gpu, enabled)) == nvml.ERROR_IN_USE:
                raise ClusterError(busy(gpu, gpu_holders.pids_with_open(gpu.minor)))
    return not obstacle


def restore(driver: MigDriver, before: Sequence[Gpu]) -> None:
    for old, now in zip(before, driver.gpus()):
        if old != now and not switch_mode(driver, now, old.is_enabled):
            raise ClusterError(f"{old.label} needs a reboot to get its old mode.")
    for old, now in zip(before, driver.gpus()):
        if old.slices != now.slices:
            driver.set_slices(now, old.slices)


def carry_out(driver: MigDriver, gpus: Sequence[Gpu], rules: Sequence[Rule]) -> bool:
    # A list, so that one reboot serves all GPUs.
    in_force = [switch_mode(driver, change.gpu, change.is_split) for change in mig_plan.changes(gpus, rules)]
    if not all(in_force):
        return False
    # Some drivers show the profiles only now.
    for change in mig_plan.changes(driver.gpus(), rules):
        try:
            driver.set_slices(change.gpu, change.slices)
        except nvml.NvmlError as error:
            is_held = error.code == nvml.ERROR_IN_USE
            pids = gpu_holders.pids_with_open(change.gpu.minor) if is_held else set()
            raise ClusterError(busy(change.gpu, pids) if is_held else f"{change.gpu.label}: {error}.") from None
    if left := mig_plan.changes(driver.gpus(), rules):
        raise ClusterError(f"The driver accepted the change but does not show it ({left[0]}).")
    return True


def repartition(driver: MigDriver, rules: Sequence[Rule]) -> bool:
    """Returns False if a reboot must come first. An error's detail `intact` says whether the old layout stands."""
    before = driver.gpus()
    for change in mig_plan.changes(before, rules):
        if pids := driver.working_pids(change.gpu):
            raise ClusterError(f"{busy(change.gpu, pids)} No GPU was touched.", intact=True)
    try:
        return carry_out(driver, before, rules)
    except ClusterError as error:
        try:
            restore(driver, before)
        except ClusterError as second:
            raise ClusterError(f"{error} The old layout could not be restored: {second}", intact=False) from None
        raise ClusterError(f"{error} The old layout is back.", intact=True) from None
