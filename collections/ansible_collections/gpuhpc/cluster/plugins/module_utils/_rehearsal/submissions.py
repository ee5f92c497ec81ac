"""Spells a queued job's request for sbatch, so that Slurm can say whether it could ever start.

slurmctld judges a queued job only when its turn comes, but a new one at once.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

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
MOST_NODES = 65536
DEFAULT_KEYS = ("DefMemPerCPU", "DefMemPerNode", "DefMemPerGPU", "DefCpuPerGPU")
# By partition and key.
Defaults = Mapping[str, Mapping[str, str]]


def defaults_in(settings: Settings) -> Defaults:
    overall = {key.lower(): conf_text.value_of(settings, key) or "" for key in DEFAULT_KEYS}
    return {
        name: {**overall, **{key.lower(): value for key, value in fields.items()}}
        for name, fields in change_summary.named_lines(settings, "partitionname")
    }


def node_limits_in(configurations: Iterable[Settings]) -> dict[str, int]:
    """Each partition's lowest MaxNodes."""
    limits = [(name, own.get("maxnodes", "")) for each in configurations for name, own in defaults_in(each).items()]
    return dict(sorted(((name, int(limit)) for name, limit in limits if limit.isdecimal()), reverse=True))


def last_number(text: str) -> str:
    return match[1] if (match := re.search(r"([0-9]{1,19})M?$", text[-40:])) else ""


def total(job: Job, resource: str) -> float:
    match = re.search(rf"(?:^|,){resource}=([0-9]{{1,19}}(?:\.[0-9]+)?)([MGTP]?)", job.field("Tres"))
    return float(match[1]) * 1024.0 ** "MGTP".find(match[2]) if match else 0


def shares(job: Job, defaults: Defaults) -> dict[str, str]:
    """Its memory, and its CPUs for each GPU. What a partition gave by default follows that partition."""
    given = {name: last_number(job.field(name)) for name in ("MinMemory", "mem-per-tres", "cpus-per-tres")}

    def is_own(field: str, *keys: str) -> bool:
        usual = [defaults.get(name, {}).get(key.lower()) for name in job.partitions for key in keys]
        return given[field] not in (*NOTHING, *usual)

    result = {"cpus-per-gpu": given["cpus-per-tres"]} if is_own("cpus-per-tres", "DefCpuPerGPU") else {}
    if is_own("mem-per-tres", "DefMemPerGPU"):
        result["mem-per-gpu"] = given["mem-per-tres"]
    # squeue shows the memory for a GPU in the general field too.
    elif given["MinMemory"] != given["mem-per-tres"] and is_own("MinMemory", "DefMemPerCPU", "DefMemPerNode"):
        # squeue shows both kinds alike, but also their sum.
        is_per_node = total(job, "mem") < int(given["MinMemory"]) * job.node_count * 1.02
        result["mem" if is_per_node else "mem-per-cpu"] = given["MinMemory"]
    return result


def node_range(job: Job, limits: Mapping[str, int]) -> str:
    """squeue shows an estimate for a job that names no number. Only a new job is refused for too wide a range."""
    limit = max(limits.get(name, MOST_NODES) for name in job.partitions)
    is_estimate = job.field("NumNodes") != str(job.node_count)
    if is_estimate and limit == MOST_NODES:
        return ""
    most = limit if is_estimate else min(int(last_number(job.field("MaxNodes")) or job.node_count), limit)
    return f"{job.node_count}-{max(most, job.node_count)}"


def command(job: Job, defaults: Defaults, node_limits: Mapping[str, int]) -> tuple[str, ...]:
    """With the options by which nsenter takes the owner's ids. Jobs that ask for the same give the same command."""
    options = {option: job.field(name) for name, option in OPTIONS.items()}
    options |= {option: re.sub("gres[/:]gpu[:=]?", "", job.field(name)) for name, option in GPU_OPTIONS.items()}
    options |= shares(job, defaults)
    # Without --cpus-per-task, they follow from the CPUs for each GPU.
    if job.field("cpus-per-tres") and "cpu" not in options["tres-per-task"]:
        options["cpus-per-task"] = "1"
    # sbatch refuses the CPUs of a task twice.
    options["tres-per-task"] = ",".join(
        each for each in options["tres-per-task"].split(",") if not each.startswith("cpu")
    )
    # --ntasks-per-gpu shows only in the sum.
    if job.gpu_count and not any(request.resource == "gpu" for request in job.requests):
        options["gpus"] = str(job.gpu_count)
    # sbatch takes each of these for a wish, which squeue shows even if the job has none.
    for option in ("ntasks", "cpus-per-task", "mincpus"):
        if options[option] == "1" and not (option == "ntasks" and options["tres-per-task"]):
            del options[option]
    options["nodes"] = node_range(job, node_limits)
    is_overcommitted = 0 < total(job, "cpu") < int(last_number(job.field("NumTasks")) or 0)
    return (
        *(f"--setuid={job.field('UserId')}", f"--setgid={job.field('GroupId')}", "--wd=/"),
        *(
            "sbatch",
            "--begin=now+1week",
            "--export=NIL",
            "--wrap=true",
            *(["--overcommit"] if is_overcommitted else []),
        ),
        *(f"--{option}={value}" for option, value in options.items() if value not in NOTHING),
    )


def objection(error_output: str) -> str | None:
    """Why slurmctld refused. None where sbatch gave up before it asked."""
    _start, was_asked, reason = error_output.strip().rpartition("Batch job submission failed: ")
    return reason[:200] if was_asked else None
