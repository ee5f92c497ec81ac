"""Runs the checks of all roles in one call. Changes nothing."""

from __future__ import annotations

import copy
import os
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from .._base import file_set, installed_files
from .._base.errors import ClusterError
from .._base.runner import attempt

# Ansible sends a host whatever is imported anywhere. The host compiles only what a step names.
if TYPE_CHECKING:
    from .._accounting import accounting_database, slurm_accounts
    from .._base import daemon
    from .._containers import apptainer_binds, pyxis_plugin
    from .._directory import directory_logins
    from .._fabric import fabric_ports, imex_daemon
    from .._facts import slurm_node
    from .._failover import failover_state, failover_storage
    from .._guide import read_guide_facts, user_guide
    from .._health import node_health
    from .._host import package_files
    from .._lifecycle import slurm_cluster, slurm_ready, slurm_status, user_admission
    from .._mig import mig_layout
    from .._network import cluster_firewall, cluster_hosts
    from .._nfs import mount_shares
    from .._nvidia import apt_components, nccl_archive, nvidia_archives, nvidia_dkms, nvidia_holds, signing_key
    from .._scratch import ephemeral_disk
    from .._selinux import selinux_rules
    from .._slurm import munge_proof, slurm_folders
    from .._users import former_users, user_accounts, user_arrivals, user_ids

# The modules that a declaration may name, and where their OPTIONS and apply are.
PROCEDURES = {
    "guide_facts": "_guide.read_guide_facts",
    "nfs_mounts": "_nfs.mount_shares",
    **{
        name: f"{package}.{name}"
        for package, names in {
            "_accounting": ("accounting_database", "slurm_accounts"),
            "_base": ("daemon",),
            "_containers": ("apptainer_binds", "pyxis_plugin"),
            "_directory": ("directory_logins",),
            "_fabric": ("fabric_ports", "imex_daemon"),
            "_failover": ("failover_state", "failover_storage"),
            "_facts": ("slurm_node",),
            "_guide": ("user_guide",),
            "_health": ("node_health",),
            "_host": ("package_files",),
            "_lifecycle": ("slurm_cluster", "slurm_ready", "slurm_status", "user_admission"),
            "_mig": ("mig_layout",),
            "_network": ("cluster_firewall", "cluster_hosts"),
            "_nvidia": (
                "apt_components",
                "nccl_archive",
                "nvidia_archives",
                "nvidia_dkms",
                "nvidia_holds",
                "signing_key",
            ),
            "_scratch": ("ephemeral_disk",),
            "_selinux": ("selinux_rules",),
            "_slurm": ("munge_proof", "slurm_folders"),
            "_users": ("former_users", "user_accounts", "user_arrivals", "user_ids"),
        }.items()
        for name in names
    },
}
CHECK_SECONDS = 900
OPTIONS: dict[str, Any] = {
    "steps": {"type": "list", "elements": "dict", "default": []},
    "files": {"type": "list", "elements": "str", "default": []},
    "blocks": {"type": "list", "elements": "dict", "default": []},
}


def run_step(module: Any, name: str, arguments: Mapping[str, Any], remarks: list[str]) -> dict[str, Any]:
    if name == "check":
        # Through standard input, which other users cannot read.
        result = attempt(["sh", "-e"], stdin=arguments["script"], timeout=CHECK_SECONDS)
        return {"changed": not result.ok, "stdout": result.stdout.strip()}
    if name not in PROCEDURES:
        raise ClusterError(f"the module {name} cannot take part in a survey")
    procedure = import_module(f"..{PROCEDURES[name]}", __package__)
    validation = ArgumentSpecValidator(procedure.OPTIONS).validate(arguments)
    if validation.error_messages:
        raise ClusterError(f"the module {name} refuses its options")
    call = copy.copy(module)
    call.params, call.check_mode, call.warn = validation.validated_parameters, True, remarks.append
    call.is_survey = True
    found: dict[str, Any] = procedure.apply(call)
    remarks += found.pop("warnings", [])
    found.pop("diff", None)
    return found


def block_in(path: str, marker: str) -> str:
    """The text of a marked block as blockinfile finds it: between the last of each marker."""
    lines = (file_set.read(Path(path)) or "").splitlines()
    places = {line: number for number, line in enumerate(lines)}
    begin, end = (places.get(marker.replace("{mark}", word)) for word in ("BEGIN", "END"))
    return "" if begin is None or end is None else "\n".join(lines[begin + 1 : end]) or "an empty block"


def apply(module: Any) -> dict[str, Any]:
    options = module.params
    answer: dict[str, Any] = {"changed": False, "differences": [], "registered": {}, "remarks": [], "invocation": {}}
    for step in options["steps"]:
        try:
            found = run_step(module, step["module"], step["arguments"], answer["remarks"])
        except (ClusterError, OSError) as error:
            found = {"changed": True, "msg": str(error)}
        # A later step may wait a long time for what is wrong here.
        if found["changed"] or found.get("has_work"):
            return {**answer, "differences": [f"{step['name']}: {found.get('msg', 'differs')}"]}
        if step["register"]:
            answer["registered"][step["register"]] = found
    return {
        **answer,
        "files": {path: installed_files.describe(Path(path)) for path in options["files"] if os.path.lexists(path)},
        "blocks": {block["marker"]: block_in(block["path"], block["marker"]) for block in options["blocks"]},
    }
