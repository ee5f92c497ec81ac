"""The configuration of a throwaway slurmctld: the real one, less all by which it would act."""

from __future__ import annotations

import re
import socket
from collections.abc import Mapping
from pathlib import Path

from .._slurm_conf import conf_text, config_files

# From the range for documentation. It exists only inside the rehearsal's own network.
ADDRESS = "192.0.2.1"
# Programs and plugins, most of which slurmctld checks at its start. It could run none of them.
ACTING_KEYS = (
    *("JobSubmitPlugins", "CliFilterPlugins", "PrologSlurmctld", "EpilogSlurmctld", "ResvProlog", "ResvEpilog"),
    *("SlurmctldPrimaryOnProg", "SlurmctldPrimaryOffProg", "JobComp\\w+", "BurstBufferType", "SlurmSchedLog\\w+"),
)
# Only the database can add a TRES, so those in the saved state must do.
DATABASE_KEYS = ("AccountingStorageTRES",)
OVERRIDES = {
    # Nothing may start, or the two copies would differ by chance.
    "SchedulerParameters": "defer,sched_interval=-1,bf_interval=-1",
    "SlurmctldDebug": "error",
    "SlurmctldSyslogDebug": "quiet",
    "DebugFlags": "NO_CONF_HASH",
    "PlugStackConfig": "/dev/null",
}


def without(text: str, *keys: str) -> str:
    return re.sub(rf"(?im)^\s*({'|'.join(keys)})\s*=.*$", "", text)


def without_database(text: str) -> str:
    text = without(text, r"AccountingStor\w+", "PriorityWeightTRES")
    return re.sub(r'(?i) TRESBillingWeights=("[^"]*"|\S+)', "", text)


def uses_database(slurm_conf: str) -> bool:
    return config_files.uses_slurmdbd(conf_text.file_settings(slurm_conf))


def for_submissions(slurm_conf: str) -> str:
    """So that Slurm refuses exactly the requests that could never start."""
    opened = re.sub(r"(?im)^(PartitionName=.*) State=\S+", r"\1", slurm_conf)
    return without(opened, "EnforcePartLimits", "MaxJobCount") + "\nEnforcePartLimits=ANY\n"


def write(files: Mapping[str, str], conf_dir: Path, folder: Path, state: Path, has_accounts: bool) -> None:
    """`has_accounts`: whether the saved state holds the database's accounts and TRES."""
    own = {
        **OVERRIDES,
        "SlurmctldHost": f"{socket.gethostname().partition('.')[0]}({ADDRESS})",
        "StateSaveLocation": str(state),
        "SlurmctldPidFile": str(state / "slurmctld.pid"),
        "SlurmctldLogFile": str(state / "slurmctld.log"),
    }
    folder.mkdir()
    for name, text in files.items():
        if name.endswith(".conf"):
            text = without(text if has_accounts else without_database(text), *ACTING_KEYS, *DATABASE_KEYS)
            text = without(text, *own, "SlurmctldAddr").replace(f"Include {conf_dir}/", "Include ")
        if name == "slurm.conf":
            # Last, so that they outrank any included file.
            text += "".join(f"\n{key}={value}" for key, value in own.items()) + "\n"
        (folder / name).write_text(text, encoding="utf-8")
    for path in conf_dir.glob("*"):
        if path.name not in files:
            (folder / path.name).symlink_to(path)
