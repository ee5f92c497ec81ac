"""Reads what a host already holds of a Slurm cluster. Changes nothing."""

from __future__ import annotations

import grp
import os
import pwd
import re
import shutil
from pathlib import Path
from typing import Any

from .._base import file_set
from .._base.record_types import ClusterRecord
from .._base.records import RecordStore
from .._base.runner import attempt, search_path
from .._host.host_system import lookup
from .._slurm_conf import conf_reader, conf_text, installed_conf
from . import change_guards, munge_keys, other_slurm, recovery, step_processes

CONFIGURATIONS = (str(installed_conf.SLURM_CONF), "/etc/slurm-llnl/slurm.conf", "/usr/local/etc/slurm.conf")
SLURMD_SETTINGS = Path("/etc/systemd/system/slurmd.service.d/gpuhpc.conf")
SACKD_SETTINGS = Path("/etc/systemd/system/sackd.service.d/gpuhpc.conf")
OUR_SOURCES = ("/etc/apt/sources.list.d/gpuhpc-slurm.list", "/etc/yum.repos.d/gpuhpc-slurm.repo")


def other_daemons() -> list[other_slurm.Daemon]:
    """The daemons of someone else's Slurm. Once a host is in our cluster, those do not matter."""
    is_ours = SLURMD_SETTINGS.exists() or SACKD_SETTINGS.exists() or RecordStore().cluster_path.exists()
    return [] if is_ours else other_slurm.daemons()


def configurations() -> list[Path]:
    """What a daemon uses comes first."""
    paths = [*(path for daemon in other_daemons() for path in daemon.configurations()), *map(Path, CONFIGURATIONS)]
    return list(filter(Path.exists, dict.fromkeys(paths)))


def configuration() -> Path | None:
    return next(iter(configurations()), None)


def program_path() -> str:
    """A PATH that has the commands of someone else's Slurm too."""
    prefixes = dict.fromkeys(daemon.program.parents[1] for daemon in other_daemons())
    return ":".join([*(str(prefix / name) for prefix in prefixes for name in ("sbin", "bin")), search_path()])


def foreign_slurm(has_records: bool) -> str | None:
    """A file of a Slurm that we did not install."""
    if (path := configuration()) and not has_records:
        return str(path)
    if any(Path(source).exists() for source in OUR_SOURCES):
        return None
    return next(
        filter(None, (shutil.which(name, path=program_path()) for name in ("scontrol", *other_slurm.DAEMONS))), None
    )


def node_name() -> str | None:
    return next(iter(re.findall(r" -N (\S+)", file_set.read(SLURMD_SETTINGS) or "")), None)


def key_mark() -> str | None:
    return munge_keys.mark(munge_keys.PATH.read_bytes()) if os.access(munge_keys.PATH, os.R_OK) else None


def shared_settings(cluster: ClusterRecord) -> dict[str, dict[str, Any]]:
    """What slurm.conf has for each key that all hosts must share, and whether the site set that."""
    settings = installed_conf.settings()
    sites = conf_text.settings("slurm_conf", cluster["slurm_conf"])
    return {
        key: {"value": conf_text.value_of(settings, key), "is_the_sites": key.lower() in sites}
        for key in change_guards.SHARED_BY_ALL_HOSTS
    }


def kept_settings() -> dict[str, Any]:
    """What the cluster on this controller was built with. These take the place of the variables' defaults."""
    if marker := recovery.read():
        return dict(marker["kept"])
    if not (path := configuration()):
        return {}
    program = shutil.which("slurmctld", path=program_path())
    version = re.search(r"\d+\.\d+\.\d+", attempt([program, "-V"]).stdout) if program else None
    kept = {
        "slurm_cluster_name": (conf_text.value_of(conf_reader.read(path), "ClusterName") or "").lower(),
        "slurm_build_version": version and version[0],
        "common_slurm_uid": lookup(pwd.getpwnam, "slurm", "pw_uid"),
        "common_slurm_gid": lookup(grp.getgrnam, "slurm", "gr_gid"),
    }
    return {name: value for name, value in kept.items() if value}


def known_nodes() -> list[str]:
    """The nodes whose jobs slurmctld has in its state."""
    settings = conf_reader.read(Path(CONFIGURATIONS[0]))
    has_state = (conf_text.state_folder(settings) / "clustername").exists()
    return list(change_guards.configured_shapes(settings)) if has_state else []


def read() -> dict[str, Any]:
    store = RecordStore()
    cluster, nodes = store.read_cluster(), store.read_nodes()
    has_records, is_shared = bool(cluster or nodes), store.folder.is_symlink()
    return {
        "foreign_slurm": foreign_slurm(has_records or is_shared),
        "has_slurm_pam": any(
            "pam_slurm" in (file_set.read(p) or "") for p in Path("/etc/pam.d").glob("*") if p.is_file()
        ),
        "kept_settings": kept_settings(),
        "takeover": recovery.read(),
        "known_nodes": known_nodes() if cluster or nodes else [],
        "running_jobs": step_processes.running_jobs(),
        "munge_key_mark": key_mark(),
        "has_unfinished_rotation": munge_keys.ROTATION.exists(),
        "shared_settings": shared_settings(cluster) if cluster else {},
        "is_slurm_node": SLURMD_SETTINGS.exists(),
        "slurm_node_name": node_name(),
        "is_login_host": SACKD_SETTINGS.exists(),
        "recorded_controller": cluster and cluster["controller"],
        "recorded_backup": cluster and cluster.get("backup_controller"),
        "lacks_shared_folder": is_shared and not has_records and bool(configuration() or not store.folder.exists()),
        "recorded_hosts": {
            name: {
                "inventory_name": record["inventory_name"],
                "address": record["address"],
                "network": record["network"],
                "pci_gpus": record["found"].get("pci_gpus", []),
                "cuda_release": record["wanted"].get("cuda_release"),
                "driver_version": record["found"].get("driver_version"),
                "infiniband": record["found"].get("infiniband", False),
            }
            for name, record in nodes.items()
        },
    }
