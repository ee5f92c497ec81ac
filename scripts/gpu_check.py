"""`make gpu-check`: tries the collection's GPU code on this machine. It needs no root, and only reads and computes."""

from __future__ import annotations

import argparse
import csv
import ctypes
import json
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from ctypes.util import find_library
from pathlib import Path
from typing import Any

from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.runner import attempt, run
from ansible_collections.gpuhpc.cluster.plugins.module_utils._facts import host_gpus
from ansible_collections.gpuhpc.cluster.plugins.module_utils._gpu import (
    bandwidth,
    burn_in,
    gpu_load,
    gpu_probe,
    gpu_types,
    nvlink,
    nvml,
    xids,
)
from ansible_collections.gpuhpc.cluster.plugins.module_utils._health import faults, gpu_faults, health
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import node_manifest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._validation.validation_results import (
    Verdict,
    failed,
    not_run,
)
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._report import burn_in_table

ROLES = Path(__file__).parents[1] / "collections/ansible_collections/gpuhpc/cluster/roles"
PROFILE_FORMAT = 1
SECONDS = 120
BURN_IN_SECONDS, BURN_IN_MATRIX_SIZE = 10, 8192
Facts = dict[str, Any]


def passed(detail: str) -> Verdict:
    return Verdict("passed", detail)


def read_facts() -> Facts:
    facts = host_gpus.read(SECONDS)
    # A rented container may have GPUs, and no view of the PCI bus.
    facts |= {} if facts["pci_gpus"] else host_gpus.ask_driver()
    if not facts["driver"]["gpus"]:
        raise ClusterError(f"The NVIDIA driver shows no GPU here. {facts['driver']['error'] or ''}")
    with nvml.opened() as library:
        for index, gpu in enumerate(facts["driver"]["gpus"]):
            device, major, minor = library.device(index), ctypes.c_int(), ctypes.c_int()
            library.call("nvmlDeviceGetCudaComputeCapability", device, ctypes.byref(major), ctypes.byref(minor))
            gpu["capability"] = f"{major.value}.{minor.value}"
            gpu["architecture"] = library.number("nvmlDeviceGetArchitecture", device)
            gpu["device_id"] = f"{library.pci(device).pciDeviceId >> 16:04x}"
        facts["nvlink"] = nvlink.read_from(library)
    return facts


def check_facts(facts: Facts) -> Verdict:
    gpus = facts["driver"]["gpus"]
    features = ", ".join(gpu_types.features(gpus))
    return passed(f"{len(gpus)} of {len(facts['pci_gpus'])} on PCI, driver {facts['driver']['version']}: {features}")


def compare_with_nvidia_smi(facts: Facts) -> Verdict:
    if not shutil.which("nvidia-smi"):
        return not_run("nvidia-smi is not installed")
    listing = run(["nvidia-smi", "--query-gpu=name,uuid,memory.total,driver_version", "--format=csv,noheader,nounits"])
    theirs = list(csv.reader(listing.splitlines(), skipinitialspace=True))
    ours = [
        [gpu["name"], gpu["uuid"], str(gpu["memory_mib"] or "[N/A]"), facts["driver"]["version"]]
        for gpu in facts["driver"]["gpus"]
    ]
    return passed("names, UUIDs, memory and driver agree") if ours == theirs else failed(f"we read {ours}, it {theirs}")


def check_nvlink(facts: Facts) -> Verdict:
    groups = ", ".join(map(nvlink.spelled, facts["nvlink"]["groups"]))
    return passed(f"{facts['nvlink']['links']} links are up; groups: {groups or 'none'}")


def check_health(facts: Facts) -> Verdict:
    expected = node_manifest.expected({"gpus": facts["driver"]["gpus"], "nvlink": facts["nvlink"]})
    found = faults.texts(gpu_faults.of_probe(expected, gpu_probe.within(SECONDS, takes_turns=False)))
    found += health.fabric_manager_faults() if facts["nvswitch"] else []
    return failed("; ".join(found)) if found else passed("no fault")


def check_sampling(_facts: Facts) -> Verdict:
    with nvml.opened() as library:
        devices, start = gpu_load.devices(library), time.process_time()
        loads = [gpu_load.load(library, device) for device in devices]
        sensors = [gpu_load.sensors(library, device) for device in devices]
        milliseconds = 1000 * (time.process_time() - start)
    if any(load.used_mib is None for load in loads):
        return failed(f"NVML tells no use of memory: {loads}")
    return passed(f"{milliseconds:.0f} ms of CPU for all; the first has {loads[0]} and {sensors[0]}")


def check_xids(_facts: Facts) -> Verdict:
    if not xids.KERNEL_LOG.exists():
        return not_run("there is no kernel log here")
    try:
        found = xids.faults(xids.FATAL_BY_DEFAULT, remember=False)
    except PermissionError:
        return not_run("only root may read the kernel's log")
    return failed("; ".join(found)) if found else passed("none that is fatal since the boot")


def check_kernel(_facts: Facts) -> Verdict:
    if not (nvcc := shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")):
        return not_run("nvcc is not installed")
    with tempfile.TemporaryDirectory() as folder:
        run([nvcc, "-o", f"{folder}/kernel", str(ROLES / "validate/files/kernel.cu")], timeout=SECONDS)
        result = attempt([f"{folder}/kernel"], timeout=SECONDS)
    return passed("right results on every GPU") if result.ok else failed(result.output)


def check_bandwidth(facts: Facts) -> Verdict:
    gpus = facts["driver"]["gpus"]
    if len(gpus) < 2 or any("slices" in gpu for gpu in gpus):
        return not_run("it needs two GPUs without MIG")
    rates = bandwidth.measure().values()
    return passed(f"{min(rates):g} to {max(rates):g} GB/s between GPUs")


def check_burn_in(facts: Facts) -> Verdict:
    if not find_library("cublas") or any("slices" in gpu for gpu in facts["driver"]["gpus"]):
        return not_run("it needs cuBLAS, and GPUs without MIG")
    results = burn_in.run(BURN_IN_SECONDS, BURN_IN_MATRIX_SIZE)
    if failures := burn_in_table.judge({"here": results}, percent=90, degrees=15)["failures"]:
        return failed(failures["here"])
    return passed(", ".join(f"{gpu['teraflops']:g} TFLOPS at {gpu['celsius']} C" for gpu in results))


CHECKS: dict[str, Callable[[Facts], Verdict]] = {
    "GPU facts": check_facts,
    "nvidia-smi": compare_with_nvidia_smi,
    "NVLink": check_nvlink,
    "health": check_health,
    "sampling": check_sampling,
    "Xid events": check_xids,
    "CUDA kernel": check_kernel,
    "bandwidth": check_bandwidth,
    "burn-in": check_burn_in,
}


def outcome(check: Callable[[Facts], Verdict], facts: Facts) -> Verdict:
    try:
        return check(facts)
    except (ClusterError, OSError) as error:
        return failed(str(error))


def show(name: str, verdict: Verdict) -> None:
    print(f"{name:13}{verdict.result:9}{' '.join(verdict.detail.split())}", flush=True)


def profile(facts: Facts) -> Facts:
    """Of models alone: no UUID, serial number, address or host name."""
    gpus, keys = facts["driver"]["gpus"], ("name", "device_id", "memory_mib", "architecture", "capability")
    switch = {"pci": ["nvswitch"], "infiniband": ["nvlink5"]}.get(facts["nvswitch"], [])
    return {
        "format": PROFILE_FORMAT,
        "driver": facts["driver"]["version"],
        "gpus": [{key: gpu[key] for key in keys} for gpu in gpus],
        "minors": [gpu["minor"] for gpu in gpus],
        "nvlink": [] if switch else facts["nvlink"]["groups"],
        "features": switch + ["infiniband"] * facts["infiniband"],
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profile", type=Path, help="where to save the profile for the lab")
    path = parser.parse_args().profile
    try:
        facts = read_facts()
        show("check", Verdict("result", "detail"))
        verdicts = []
        for name, check in CHECKS.items():
            verdicts.append(outcome(check, facts))
            show(name, verdicts[-1])
        path.write_text(json.dumps(profile(facts), indent=2) + "\n")
    except (ClusterError, OSError) as error:
        sys.exit(f"gpu-check: {error}")
    print(f"\nThe lab simulates this machine with: uv run lab up demo --profile {path}")
    return any(verdict.result == "FAILED" for verdict in verdicts)


if __name__ == "__main__":
    sys.exit(main())
