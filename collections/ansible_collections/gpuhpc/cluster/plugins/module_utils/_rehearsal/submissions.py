"""Spells a queued job's request for sbatch, so that Slurm can say whether it could ever start.

slurmctld judges a queued job only when its turn comes, but a new one at once.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from .._slurm.jobs import Job
from .._slurm_conf import change_summary, conf_text
from .._slurm_conf.conf_text import Settings

OPTIONS = {
    "Partition": "partition",
    "Account": "account",
    "QOS": "qos",
    "TimeLimit": "time",
    "MinTime": "time-min",
    "ReqNodes": "nodelist",
    "ExcNodes": "exclude",
    "Feature": "constraint",
    "Licenses": "licenses",
    "NumTasks": "ntasks",
    "NTPerNode": "ntasks-per-node",
    "cpus-per-task": "cpus-per-task",
    "MinCPUs": "mincpus",
    "MinTmpDisk": "tmp",
    "Sockets": "sockets-per-node",
    "tres-per-node": "gres",
    "tres-per-task": "tres-per-task",
}
GPU_OPTIONS = {"tres-per-job": "gpus", "tres-per-socket": "gpus-per-socket"}
NOTHING = ("", "0", "0:00", "0M", "UNLIMITED", "Partition_Limit", "NOT_SET")
DEFAULT_KEYS = ("DefMemPerCPU", "DefMemPerNode", "DefMemPerGPU", "DefCpuPerGPU")
# By partition and key.
Defaults = Mapping[str, Mapping[str, str]]


def defaults_in(settings: Settings) -> Defaults:
    overall = {key.lower(): conf_text.value_of(settings, key) or "" for key in DEFAULT_KEYS}
    return {
        name: {**overall, **{key.lower(): value for key, value in fields.items()}}
        for name, fields in change_summary.named_lines(settings, "partitionname")
    }


def last_number(text: str) -> str:
    return match[1] if (match := re.search(r"([0-9]{1,19})M?$", text[-40:])) else ""


def shares(job: Job, defaults: Defaults) -> dict[str, str]:
    """Its memory, and its CPUs for each GPU. What a partition gave by default follows that partition."""
    given = {name: last_number(job.field(name)) for name in ("MinMemory", "mem-per-tres", "cpus-per-tres")}

    def is_own(field: str, *keys: str) -> bool:
        usual = [defaults.get(name, {}).get(key.lower()) for name in job.partitions for key in keys]
        return given[field] not in (*NOTHING, *usual)

    result = {"cpus-per-gpu": given["cpus-per-tres"]} if is_own("cpus-per-tres", "DefCpuPerGPU") else {}
    if is_own("mem-per-tres", "DefMemPerGPU"):
        result["mem-per-gpu"] = given["mem-per-tres"]
    elif is_own("MinMemory", "DefMemPerCPU", "DefMemPerNode"):
        is_per_node = f"mem={int(given['MinMemory']) * job.node_count}M" in job.field("Tres").split(",")
        result["mem" if is_per_node else "mem-per-cpu"] = given["MinMemory"]
    return result


def command(job: Job, defaults: Defaults) -> tuple[str, ...]:
    """With the options by which nsenter takes the owner's ids. Jobs that ask for the same give the same command."""
    options = {option: job.field(name) for name, option in OPTIONS.items()}
    options |= {option: re.sub("gres[/:]gpu[:=]?", "", job.field(name)) for name, option in GPU_OPTIONS.items()}
    options |= shares(job, defaults)
    # sbatch takes each of these for a wish, which squeue shows even if the job has none.
    for option in ("ntasks", "cpus-per-task", "mincpus"):
        if options[option] == "1" and not (option == "ntasks" and options["tres-per-task"]):
            del options[option]
    if job.node_count > 1 or options["sockets-per-node"]:
        options["nodes"] = f"{job.node_count}-65000"
    return (
        *(f"--setuid={job.field('UserId')}", f"--setgid={job.field('GroupId')}", "--wd=/"),
        *("sbatch", "--begin=now+1week", "--export=NIL", "--wrap=true"),
        *(f"--{option}={value}" for option, value in options.items() if value not in NOTHING),
    )


def objection(error_output: str) -> str:
    """Slurm's last word on a refusal, which is its own text and never the user's."""
    return error_output.strip().rpartition("\n")[2].rpartition("failed: ")[2].rpartition("error: ")[2][:200]
