"""Validates recorded nodes, for validate.yml, maintenance and repair."""

from __future__ import annotations

import pwd
from dataclasses import replace
from pathlib import Path
from typing import Any

from .._base.errors import ClusterError
from .._base.record_types import HostRecord
from .._base.records import RecordStore
from .._base.runner import attempt
from .._host import host_system
from .._slurm.slurmctld import Slurmctld
from .._slurm_conf import conf_text
from .._validation import validation_results
from .._validation.validation import Validator
from .readiness import UNLISTED

RESERVED = frozenset({"RESERVED", "MAINTENANCE"})
CONFINEMENT_KEYS = {"cores": "ConstrainCores", "memory": "ConstrainRAMSpace", "devices": "ConstrainDevices"}


def job_user(wanted: str) -> str:
    login = host_system.login_user()
    user = wanted or (login["name"] if login["uid"] else "nobody")
    if not host_system.lookup(pwd.getpwnam, user, "pw_uid"):
        raise ClusterError(f"{user} is no ordinary user on the controller. Set validate_user to one.")
    return user


def chosen_records(hosts: list[str] | None) -> dict[str, HostRecord]:
    records = {
        name: record
        for name, record in RecordStore().read_nodes().items()
        if record["found"] and (hosts is None or record["inventory_name"] in hosts)
    }
    if not records:
        raise ClusterError("The controller has no record of these compute nodes. Run site.yml first.")
    return records


def validate(options: dict[str, Any]) -> dict[str, Any]:
    """`options` are those of the module cluster_validate."""
    user, records = job_user(options["user"]), chosen_records(options["hosts"])
    cgroup = conf_text.file_settings(Path("/etc/slurm/cgroup.conf").read_text())
    confined = {kind: str(conf_text.value_of(cgroup, key)).lower() == "yes" for kind, key in CONFINEMENT_KEYS.items()}
    keys = ("sources", "no_kernel_reason", "no_mpi_reason", "mpi_type", "reservation", "no_pmix_reason")
    if "pmix" not in attempt(["srun", "--mpi=list"]).output:
        options["no_pmix_reason"] = "this Slurm has no PMIx plugin"
    states = {**dict.fromkeys(records, UNLISTED), **Slurmctld().nodes()}
    if options["reservation"]:
        states = {name: replace(each, flags=each.flags - RESERVED) for name, each in states.items()}
    rows = Validator(user, *(options[key] for key in keys)).run(records, states, confined)
    return {
        "changed": False,
        "nodes": {name: {check: verdict._asdict() for check, verdict in row.items()} for name, row in rows.items()},
        "table": validation_results.table(rows),
        "failed_nodes": [name for name, row in rows.items() if any(v.result == "FAILED" for v in row.values())],
    }
