"""What the nvidia_driver role does on one host: keep the driver that is there, install one, or replace it."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any

from ...module_utils._base.errors import ClusterError
from ...module_utils._base.fact_types import HostFacts
from ...module_utils._nvidia.driver_files import driver_versions
from . import driver_choice, driver_packages, gpu_models
from .driver_choice import Choice, Settings

REPLACE = "Pass -e nvidia_driver_replace=true to remove it and install ours."


@dataclass
class Plan:
    # none, keep, install (which also repairs our own) or replace.
    action: str
    explanation: str = ""
    branch: int | None = None
    choice: dict[str, Any] = field(default_factory=dict)
    # packages, archive, kept, or empty where none is needed.
    fabric_manager: str = ""
    packages: list[str] = field(default_factory=list)
    # These take the exact version of the installed driver.
    matching_packages: list[str] = field(default_factory=list)
    helper_packages: list[str] = field(default_factory=list)
    installed_packages: dict[str, str] = field(default_factory=dict)
    onlines_memory: bool = False
    runfile_options: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def branch_of(version: str | None) -> int | None:
    return int(version.partition(".")[0]) if version else None


def our_choice(facts: HostFacts) -> Choice | None:
    """What we installed, unless someone has since put another driver there."""
    receipt, versions = facts["driver_files"]["receipt"], driver_versions(facts["packages"])
    if not receipt:
        return None
    choice = Choice(**receipt)
    if choice.source == "runfile":
        return None if versions else choice
    modules_version = versions.get(driver_packages.names(choice, facts["os"]["release"]).headless[0])
    branches = {branch_of(version) for version in versions.values()}
    is_intact = branch_of(modules_version) == choice.branch or (not modules_version and choice.branch in branches)
    return choice if is_intact and not facts["driver_files"]["has_runfile"] else None


def has_driver(facts: HostFacts) -> bool:
    return bool(
        facts["driver"]["installed"] or facts["driver_files"]["has_runfile"] or driver_versions(facts["packages"])
    )


def has_grace_gpu(facts: HostFacts) -> bool:
    return not gpu_models.GRACE_IDS.isdisjoint(facts["pci_gpus"])


def needs_fabric_manager(facts: HostFacts, settings: Settings) -> bool:
    return {"always": True, "never": False}.get(settings["nvidia_driver_fabric_manager"], bool(facts["nvswitch"]))


def needs_nvlsm(facts: HostFacts, settings: Settings) -> bool:
    return needs_fabric_manager(facts, settings) and facts["nvswitch"] == "infiniband"


def has_wishes(settings: Settings) -> bool:
    return bool(settings["nvidia_driver_runfile"]) or any(
        settings[f"nvidia_driver_{name}"] != "auto" for name in ("source", "branch", "modules")
    )


def keep(facts: HostFacts, settings: Settings) -> Plan:
    version = facts["driver"]["version"] or max(driver_versions(facts["packages"]).values(), default=None)
    plan = Plan("keep", f"keeps the driver that is there ({version or 'which does not run'})", branch_of(version))
    plan.installed_packages, plan.onlines_memory = driver_versions(facts["packages"]), has_grace_gpu(facts)
    if not facts.get("has_nvidia_smi", True):
        plan.warnings.append(
            "the driver has no nvidia-smi, so jobs lack it too, and persistence mode stays as it is. On Ubuntu it is "
            "in the package nvidia-utils of the driver's branch."
        )
    if has_wishes(settings) or settings["nvidia_driver_graphics"]:
        plan.warnings.append(f"a driver from elsewhere is kept, so nvidia_driver's choices do not apply. {REPLACE}")
    if not needs_fabric_manager(facts, settings):
        return plan
    theirs = facts["driver_files"]["fabric_manager_version"]
    if theirs and version and theirs != version:
        raise ClusterError(f"Fabric Manager is {theirs} and the driver {version}. Install its {version}. Or: {REPLACE}")
    if not theirs and needs_nvlsm(facts, settings):
        raise ClusterError(f"its NVLink switches need Fabric Manager and nvlsm, which its driver lacks. {REPLACE}")
    plan.fabric_manager = "kept" if theirs else "archive"
    return plan


def install(action: str, choice: Choice, facts: HostFacts, settings: Settings, reason: str) -> Plan:
    release = facts["os"]["release"]
    names = driver_packages.names(choice, release)
    plan = Plan(action, f"{choice}, {reason}", choice.branch, asdict(choice), packages=names.headless)
    plan.installed_packages, plan.onlines_memory = driver_versions(facts["packages"]), has_grace_gpu(facts)
    plan.helper_packages = driver_packages.helpers(choice, release, needs_nvlsm(facts, settings))
    if choice.source == "runfile":
        plan.runfile_options = driver_packages.runfile_options(
            choice, facts["kernel"]["release"], facts["os"]["architecture"]
        )
    plan.matching_packages = list(names.graphics) if settings["nvidia_driver_graphics"] else []
    if needs_fabric_manager(facts, settings):
        plan.fabric_manager = "packages" if names.fabric_manager else "archive"
        plan.matching_packages += filter(None, [names.fabric_manager])
        plan.explanation += (
            "; Fabric Manager" + " and nvlsm" * needs_nvlsm(facts, settings) + " for its NVLink switches"
        )
    if choice.branch not in driver_choice.MAINTAINED_BRANCHES and choice.branch < max(
        driver_choice.MAINTAINED_BRANCHES
    ):
        plan.warnings.append(f"NVIDIA no longer maintains driver branch {choice.branch}. Prefer 580 or 620.")
    return plan


def decide(facts: HostFacts, settings: Settings, is_image: bool = False) -> Plan:
    """Plans one host's driver. Raises ClusterError if it can have no working one under these settings."""
    if not settings["nvidia_driver_enabled"] or not (facts["pci_gpus"] or is_image):
        return Plan("none", branch=branch_of(facts["driver"]["version"]))
    gpus = gpu_models.kinds(facts["pci_gpus"])
    is_there = has_driver(facts)
    ours = our_choice(facts) if is_there else None
    may_change = not is_there or settings["nvidia_driver_replace"]
    if not may_change and not ours:
        return keep(facts, settings)

    def wanted() -> Choice:
        return driver_choice.choose(facts["os"], gpus, settings, needs_nvlsm(facts, settings))

    if ours and not may_change:
        obstacle = driver_choice.hardware_obstacle(ours, gpus) or driver_choice.supply_obstacle(
            ours, facts["os"]["release"], needs_nvlsm(facts, settings)
        )
        if obstacle:
            raise ClusterError(f"it has {ours}, but {obstacle}. {REPLACE}")
        plan = install("install", ours, facts, settings, "as installed")
        if has_wishes(settings) and wanted() != ours:
            plan.warnings.append(f"{ours} is kept, although the variables ask for {wanted()}. {REPLACE}")
        return plan

    reason = "as the variables ask" if has_wishes(settings) else "the oldest long-term branch that fits"
    reason += "".join(f"; {gpu.name} takes only {gpu.modules[0]} modules" for gpu in gpus if len(gpu.modules) == 1)
    return install("replace" if is_there and wanted() != ours else "install", wanted(), facts, settings, reason)
