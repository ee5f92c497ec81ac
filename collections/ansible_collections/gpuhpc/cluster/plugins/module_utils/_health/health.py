"""Finds a node's faults, and drains or resumes it by them."""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from .._base import file_set, locks, textfile
from .._base.errors import ClusterError
from .._base.runner import attempt
from .._gpu import device_files, gpu_probe
from .._scratch import scratch
from .._slurm import drain_owners, host_slurm
from .._slurm.slurmctld import NodeState, Slurmctld
from .._slurm_conf import node_manifest
from . import gpu_faults, known_gpus, leftovers
from .faults import CHECKS, Fault, has_broken_gpu, texts
from .health_settings import Settings

# Who held the node at the last look. Slurm forgets that when it writes a reason of its own.
HOLDER = Path("/var/lib/gpuhpc/held-for")
LOCK = Path("/run/gpuhpc/health.lock")
METRICS_NAME = "gpuhpc.prom"
FAULTS = textfile.Metric("gpuhpc_health_faults", "Faults that a check found.")
CHECKED = textfile.Metric("gpuhpc_health_timestamp_seconds", "When the checks last ran.")


def expected_of(name: str) -> dict[str, Any]:
    return node_manifest.expected_of(node_manifest.read() or "", name)


def fabric_manager_faults() -> list[str]:
    state = attempt(["systemctl", "show", "--property=UnitFileState,ActiveState", "nvidia-fabricmanager"], timeout=10)
    words = state.stdout.split()
    is_down = "UnitFileState=enabled" in words and "ActiveState=active" not in words
    return ["Fabric Manager does not run"] if is_down else []


def counted(faults: Iterable[Fault], settings: Settings) -> list[Fault]:
    kept = (fault for fault in faults if fault.check not in settings.skipped_checks)
    return sorted(kept, key=lambda fault: CHECKS.index(fault.check))


def of_gpus(expected: Mapping[str, Any], probe: Mapping[str, Any], settings: Settings, remember: bool) -> list[Fault]:
    known = known_gpus.after(probe, expected["gpus"], remember)
    return [
        *gpu_faults.of_probe(expected, probe, known),
        *gpu_faults.of_xids(settings.fatal_xids, known, remember),
        *leftovers.faults(known),
    ]


def examine_quickly(expected: Mapping[str, Any], settings: Settings) -> list[Fault]:
    """Around a job. It waits for no other check."""
    probe = gpu_probe.within(settings.timeout_seconds, partial(gpu_probe.read, with_links=False), takes_turns=False)
    return counted(of_gpus(expected, probe, settings, remember=True), settings)


def examine(expected: Mapping[str, Any], settings: Settings, remember: bool = True) -> list[Fault]:
    # The check before a job starts sooner without them.
    from .._fabric import node_ports
    from . import port_faults, root_disk, shares

    faults = [Fault("scratch", scratch.MISSING)] if scratch.is_missing() else []
    faults += port_faults.faults(node_ports.recorded(), remember)
    if host_slurm.node_name() in node_manifest.entries(node_manifest.read() or "", "awaits-imex"):
        faults.append(Fault("imex", "IMEX admits it once its NVLink domain runs no jobs"))
    if expected["gpus"]:
        probe = gpu_probe.within(settings.timeout_seconds)
        faults += of_gpus(expected, probe, settings, remember)
        faults += gpu_faults.of_slowdowns(probe, settings.slowdown_seconds, remember)
        faults += [Fault("device_files", text) for text in device_files.faults(remember)]
        # Images carry it to hosts without a switch, where it cannot start.
        if expected["has_nvswitch"]:
            faults += [Fault("fabric_manager", text) for text in fabric_manager_faults()]
    return counted([*faults, *shares.faults(settings.mounts, remember), *root_disk.faults()], settings)


def write_metrics(folder: Path, faults: Sequence[Fault]) -> None:
    counts = {check: len(texts(fault for fault in faults if fault.check == check)) for check in CHECKS}
    samples = [(FAULTS, {"check": check}, count) for check, count in counts.items()]
    file_set.write_together({folder / METRICS_NAME: textfile.render([*samples, (CHECKED, {}, round(time.time()))])})


def settle(slurm: Slurmctld, name: str, faults: Sequence[Fault], are_all: bool = True) -> NodeState:
    """Drains or resumes the node for its faults, and returns its state. Part of a look changes no drain of ours."""
    with locks.holding(LOCK):
        state, remembered, is_broken = slurm.nodes(name)[name], file_set.read(HOLDER), has_broken_gpu(faults)
        reason = drain_owners.wanted_reason(state, texts(faults), remembered, False, is_broken)
        if reason and (are_all or not state.is_drained_by_health):
            slurm.set_drain([name], reason)
            state = replace(state, flags=state.flags | {"DRAIN"}, reason=reason)
        elif reason == "" and are_all:
            slurm.lift_drain([name])
            state = replace(state, flags=state.flags - {"DRAIN"}, reason="")
        holder = drain_owners.holder(state, None)
        hides_another = drain_owners.is_rejection(state) or (drain_owners.is_slurms_own(state) and remembered)
        if holder != remembered and not hides_another:
            file_set.write_together({HOLDER: holder})
        return state


def report(slurm: Slurmctld, name: str, faults: Sequence[Fault], settings: Settings) -> NodeState:
    """Tells Slurm and the metrics of a whole look. Either is told though the other fails."""
    try:
        return settle(slurm, name, faults)
    finally:
        if settings.metrics_folder:
            with locks.holding(LOCK):
                write_metrics(Path(settings.metrics_folder), faults)


def refuse(faults: Sequence[Fault]) -> None:
    if faults:
        raise ClusterError("; ".join(texts(faults)))
