"""What must be alike on all hosts, and so follows from the GPUs and networks of the whole cluster."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...module_utils._base.fact_types import HostFacts
from . import cuda_choice, driver_plan, gpu_models


def has_few_releases(settings: Mapping[str, Any]) -> bool:
    """Whether older CUDA releases may be missing, as in a bundle or in NVIDIA's packages for a system."""
    return bool(settings.get("common_bundle")) or settings.get("cuda_method") == "packages"


def cuda_release(facts_by_host: Mapping[str, HostFacts], gpus: cuda_choice.Hosts, few_releases: bool) -> str | None:
    """The cluster's CUDA release.

    A cluster keeps its release while that runs everywhere, because users' programs are built with it.
    """
    records = [record for facts in facts_by_host.values() for record in facts["recorded_hosts"].values()]
    recorded = {record.get("cuda_release") for record in records}
    if kept := cuda_choice.runs_on_all(sorted(filter(None, recorded), key=cuda_choice.series, reverse=True), gpus):
        return kept[0]
    # Records without a release, and toolkits without records, come from the first rule.
    first = cuda_choice.for_all(gpus)
    folder = f"cuda-{cuda_choice.series_name(first)}" if first else ""
    if recorded == {None} or any(facts["cuda_toolkits"].get(folder) == "archives" for facts in facts_by_host.values()):
        return first
    systems = {facts["os"]["release"] for facts in facts_by_host.values() if facts["pci_gpus"]}
    return cuda_choice.for_new_cluster(
        gpus, systems or {facts["os"]["release"] for facts in facts_by_host.values()}, few_releases
    )


def summary(
    facts_by_host: Mapping[str, HostFacts], planned_branches: Mapping[str, int | None], few_releases: bool = False
) -> dict[str, Any]:
    """What all hosts' GPUs and networks need. Records speak for the nodes that this run leaves out."""
    hosts = {
        record["inventory_name"]: (
            record["pci_gpus"],
            driver_plan.branch_of(record["driver_version"]),
            record["infiniband"],
        )
        for facts in facts_by_host.values()
        for record in facts["recorded_hosts"].values()
    }
    for name, facts in facts_by_host.items():
        installed = driver_plan.branch_of(facts["driver"]["version"]) or (facts["driver_files"]["receipt"] or {}).get(
            "branch"
        )
        hosts[name] = (facts["pci_gpus"], planned_branches.get(name) or installed, facts["infiniband"])
    gpus = [(gpu_models.kinds(pci_ids), branch) for pci_ids, branch, _infiniband in hosts.values()]
    return {
        "cuda_release": cuda_release(facts_by_host, gpus, few_releases),
        "capabilities": sorted({gpu.capability for kinds, _branch in gpus for gpu in kinds if gpu.capability}),
        "has_infiniband": any(host[2] for host in hosts.values()),
    }
