"""Judges what NVML and the kernel's log say of the GPUs."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from .._gpu import nvlink, nvml, xids
from . import lasting
from .faults import BLOCKING, FATAL, MINOR, REBOOT, RESET, Fault
from .known_gpus import Gpus

FATAL_ERRORS = (nvml.ERROR_GPU_IS_LOST, nvml.ERROR_RESET_REQUIRED, nvml.ERROR_UNKNOWN)
FALLEN_OFF_THE_BUS, RECOVERY_ASKED = 79, 154
# One broken GPU makes the driver ask for a reboot on all of them, so only the first blames a GPU.
RECOVERY_ACTIONS = {
    1: ("a reset", FATAL, RESET),
    2: ("a reboot", BLOCKING, REBOOT),
    3: ("an end of its traffic with peers", BLOCKING, RESET),
    4: ("a reset once it is idle", BLOCKING, RESET),
}


def of_one(index: int, gpu: Mapping[str, Any], recorded_width: int) -> Iterator[Fault]:
    uuid = gpu.get("uuid", "")
    if gpu.get("ecc_errors"):
        yield Fault("ecc", f"GPU {index} has uncorrected ECC errors", FATAL, RESET, uuid)
    if gpu.get("remapping_failed"):
        yield Fault("row_remapping", f"GPU {index} failed to remap a row", FATAL, "", uuid)
    if gpu.get("remapping_is_pending"):
        yield Fault("row_remapping", f"GPU {index} needs a reset to remap a row", MINOR, RESET, uuid)
    if action := gpu.get("recovery_action"):
        what, severity, cure = RECOVERY_ACTIONS.get(action, (f"recovery action {action}", BLOCKING, REBOOT))
        yield Fault("recovery", f"GPU {index} asks for {what}", severity, cure, "" if cure == REBOOT else uuid)
    if 0 < gpu.get("pcie_width", 0) < recorded_width:
        yield Fault("pcie", f"GPU {index} has {gpu['pcie_width']} of {recorded_width} recorded PCIe lanes", gpu=uuid)


def of_probe(expected: Mapping[str, Any], probe: Mapping[str, Any], known: Gpus = ()) -> list[Fault]:
    if "error" in probe:
        return [Fault("nvml", probe["error"], BLOCKING, REBOOT)]
    gpus, faults = probe["gpus"], []
    is_short = len(gpus) < expected["gpus"]
    # Without one, the others have new indexes.
    widths = {} if is_short else dict(enumerate(expected.get("pcie_widths", [])))
    for index, gpu in enumerate(gpus):
        if "error" in gpu:
            uuid = known[index]["uuid"] if len(known) == len(gpus) else ""
            severity = FATAL if gpu["code"] in FATAL_ERRORS else BLOCKING
            faults.append(Fault("nvml", f"GPU {index} fails ({gpu['error']})", severity, REBOOT, uuid))
        faults += of_one(index, gpu, widths.get(index, 0))
    if is_short:
        missing = {gpu["uuid"] for gpu in known} - {gpu.get("uuid") for gpu in gpus}
        text = f"{len(gpus)} of {expected['gpus']} recorded GPUs found"
        faults += [Fault("gpu_count", text, FATAL, REBOOT, uuid) for uuid in sorted(missing) or [""]]
    elif "nvlink" in probe and (
        loss := nvlink.loss({"nvlink": expected.get("nvlink", {})}, {"gpus": gpus, "nvlink": probe["nvlink"]})
    ):
        faults.append(Fault("nvlink", loss, MINOR, REBOOT))
    return faults


def of_slowdowns(probe: Mapping[str, Any], seconds: int, remember: bool) -> list[Fault]:
    slowed = {gpu["uuid"]: (index, gpu) for index, gpu in enumerate(probe.get("gpus", [])) if gpu.get("slowdown")}
    long_slowed = lasting.among("slowdown", slowed, seconds, remember)
    return [
        Fault("slowdown", f"GPU {index} is slowed down by {gpu['slowdown']}", gpu=uuid)
        for uuid, (index, gpu) in slowed.items()
        if uuid in long_slowed
    ]


def of_xids(fatal: Collection[int], known: Gpus, remember: bool) -> list[Fault]:
    uuids, faults = {gpu["address"]: gpu["uuid"] for gpu in known}, []
    for device, code in xids.fatal_events(fatal, remember):
        # The driver logs that one for the healthy GPUs too.
        uuid = "" if code == RECOVERY_ASKED else uuids.get(device.lower(), "")
        cure = REBOOT if code == FALLEN_OFF_THE_BUS or device.startswith(xids.SWITCH) else RESET
        faults.append(Fault("xid", xids.describe(device, code), FATAL if uuid else BLOCKING, cure, uuid))
    return faults
