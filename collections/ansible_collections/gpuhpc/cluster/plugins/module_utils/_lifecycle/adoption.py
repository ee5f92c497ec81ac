"""Takes over a cluster that someone else built: backs it up, keeps its state, and clears the way for our Slurm."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from .._base.errors import ClusterError
from .._base.runner import attempt, run
from .._slurm import host_slurm, recovery
from .._slurm.slurmctld import Slurmctld
from .._slurm_conf import conf_reader, conf_text, config_files
from . import backups, controller, maintenance

PLAYBOOK = "playbooks/adopt.yml"
REASON = "being adopted"
DAEMONS = ("slurmctld", "slurmdbd", "slurmd", "slurmrestd", "sackd")
PROGRAMS = (
    *(*DAEMONS, "slurmstepd", "sacct", "sacctmgr", "salloc", "sattach", "sbatch", "sbcast", "scancel", "scontrol"),
    *("scrontab", "scrun", "sdiag", "sinfo", "sprio", "squeue", "sreport", "srun", "sshare", "sstat", "strigger"),
)
SET_ASIDE = "before-gpuhpc"


def refuse_to_lose_jobs(slurm: Slurmctld, wanted: Mapping[str, Any]) -> None:
    if (queue := slurm.queue()) is None:
        raise ClusterError("The old slurmctld does not answer, so its jobs are unknown. Start it first.")
    waiting = [job for job in queue if job.is_pending]
    if partitions := sorted({name for job in waiting for name in job.partitions} - set(wanted["partitions"])):
        raise ClusterError(f"Queued jobs need the partition {', '.join(partitions)}. Add it to slurm_partitions.")
    nodes = list(slurm.nodes())
    if strangers := sorted(set(nodes) - set(wanted["nodes"])):
        raise ClusterError(
            f"The cluster has the node {maintenance.listed(strangers)}, which slurm_compute lacks. List each node "
            "under its name in Slurm, or take it out of the old slurm.conf."
        )
    controller.close(slurm, nodes, REASON)


def old_database(slurm_conf: Path, wanted: Mapping[str, Any]) -> conf_text.Settings:
    """slurmdbd's settings, if it runs here."""
    settings, own = (
        conf_reader.read(slurm_conf),
        conf_reader.read(slurm_conf.with_name("slurmdbd.conf")),
    )
    if wanted["database"] is None:
        return own
    if not own and config_files.uses_slurmdbd(settings):
        raise ClusterError(
            "The cluster's slurmdbd runs on another host. Set accounting_enabled to false, and put the "
            "AccountingStorage keys in slurm_conf."
        )
    host = re.sub(r"^(localhost|127\.0\.0\.1)$", "", conf_text.value_of(own, "StorageHost") or "")
    name = conf_text.value_of(own, "StorageLoc") or "slurm_acct_db"
    if own and (host, name) != (wanted["database_host"], wanted["database"]):
        raise ClusterError(
            f"The accounting history is in the database {name} on {host or 'the controller'}. To keep it, set "
            f"accounting_database_name: {name} and accounting_database_host: '{host}'."
        )
    return own


def dump(database: conf_text.Settings, target: Path) -> None:
    keys = {"host": "StorageHost", "port": "StoragePort", "user": "StorageUser"}
    options = [f"--{name}={value}" for name, key in keys.items() if (value := conf_text.value_of(database, key))]
    name = conf_text.value_of(database, "StorageLoc") or "slurm_acct_db"
    if not (program := shutil.which("mariadb-dump") or shutil.which("mysqldump")):
        raise ClusterError("The backup of the accounting database needs mariadb-dump. Install MariaDB's client.")
    environment = {**os.environ, "MYSQL_PWD": conf_text.value_of(database, "StoragePass") or ""}
    command = [program, "--single-transaction", "--no-tablespaces", f"--result-file={target}", *options, name]
    if (done := subprocess.run(command, env=environment, capture_output=True, text=True, check=False)).returncode:
        raise ClusterError(f"The accounting database cannot be backed up: {done.stderr.strip()}")


def stop_daemons() -> None:
    for unit in DAEMONS:
        if attempt(["systemctl", "cat", unit]).ok:
            run(["systemctl", "disable", "--now", unit], timeout=600)


def take_state(folder: Path, wanted: Mapping[str, Any], slurm: Slurmctld) -> Path | None:
    """Stops the old controller and keeps its state. Returns the backup."""
    marker, slurm_conf = recovery.read(), host_slurm.configuration()
    if marker and (marker["is_complete"] or not slurm_conf):
        return None
    if slurm_conf:
        # The old Slurm's commands may be anywhere, and must read its own configuration.
        os.environ.update(PATH=host_slurm.program_path(), SLURM_CONF=str(slurm_conf))
    if not slurm_conf or not host_slurm.foreign_slurm(has_records=bool(host_slurm.read()["recorded_hosts"])):
        raise ClusterError("The controller has no other Slurm to adopt. Run site.yml instead.")
    kept, old_state = host_slurm.kept_settings(), conf_text.state_folder(conf_reader.read(slurm_conf)).resolve()
    if kept.get("slurm_cluster_name") != wanted["cluster_name"]:
        raise ClusterError(f"The cluster is named '{kept.get('slurm_cluster_name')}'. Unset slurm_cluster_name.")
    if not (old_state / "job_state").exists() or old_state == Path("/var/spool"):
        raise ClusterError(f"{slurm_conf} must give Slurm's state a folder of its own, by StateSaveLocation.")
    database = old_database(slurm_conf, wanted)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as work:
        staged = {Path("/accounting.sql"): Path(work, "dump")} if database else {}
        for path in staged.values():
            dump(database, path)
        if not marker:
            refuse_to_lose_jobs(slurm, wanted)
        recovery.write(PLAYBOOK, kept, is_complete=False)
        stop_daemons()
        paths = [*slurm_conf.parent.glob("*.*"), backups.KEY, old_state]
        archive = backups.pack(folder, "before-adoption", paths, staged, [old_state / "job_state"])
    new_state = Path(wanted["state_folder"])
    if new_state.resolve() != old_state:
        shutil.copytree(old_state, new_state, symlinks=True, dirs_exist_ok=True)
    run(["chown", "--recursive", f"{wanted['uid']}:{wanted['gid']}", str(new_state)])
    # Without its id, slurmctld takes the database's.
    (new_state / "clustername").write_text(wanted["cluster_name"])
    recovery.write(PLAYBOOK, kept, is_complete=True)
    return archive


def leftovers(has_packages: bool) -> Collection[Path]:
    """What would compete with our configuration, and with our packages."""
    folders = {path.parent for path in host_slurm.configurations()}
    names = ("slurm.conf", "slurmdbd.conf", "gres.conf", "cgroup.conf", "job_submit.lua")
    paths = [folder / name for folder in folders for name in names]
    paths += [Path(folder, unit) for folder in ("/etc/default", "/etc/sysconfig") for unit in DAEMONS]
    if has_packages:
        units = ("/etc/systemd/system", "/usr/local/lib/systemd/system")
        paths += [Path(folder, f"{unit}.service{end}") for folder in units for unit in DAEMONS for end in ("", ".d")]
        own = [
            Path(folder) for folder in host_slurm.program_path().split(":") if not re.match(r"(/usr)?/s?bin", folder)
        ]
        paths += [folder / name for folder in own for name in PROGRAMS]
    return [path for path in dict.fromkeys(paths) if os.path.lexists(path)]


def clear_host(replaces_packages: bool) -> list[str]:
    """Renames files, and deletes none."""
    # Its running daemons may be all that tells where it is.
    paths = leftovers(replaces_packages)
    stop_daemons()
    for path in paths:
        path.rename(path.with_name(f"{path.name}.{SET_ASIDE}"))
    run(["systemctl", "daemon-reload"])
    return list(map(str, paths))
