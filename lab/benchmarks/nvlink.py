"""One seeded mix of jobs on both nodes of h200-nvl, on stock Slurm and with the NVLink guarantee."""

import json
import random
import shlex
from collections import Counter
from pathlib import Path
from typing import Any

from .. import commands, gpus, hosts, sites
from ..commands import say

SITE = "h200-nvl"
REPLAY = Path(__file__).with_name("replay.py")
SEED = 1
JOBS_PER_NODE = 200
SIZES = (1, 1, 1, 2, 2, 2, 3, 4, 4, 4, 5, 6, 7, 8)
SPELLINGS = (
    "--gres=gpu:{}",
    "--gres=gpu:h200_nvl:{}",
    "--gpus={}",
    "--gpus-per-node={}",
    "--ntasks=1 --gpus-per-task={}",
    "--ntasks={} --gpus-per-task=1",
)
MOST_TIME_RATIO = 1.10


def mix() -> list[dict[str, Any]]:
    dice = random.Random(SEED)
    return [
        {
            "size": (size := dice.choice(SIZES)),
            "options": dice.choice(SPELLINGS).format(size),
            "command": dice.choice(("sbatch", "srun", "salloc")),
            "seconds": round(dice.uniform(0.5, 2.5), 1),
        }
        for _ in range(JOBS_PER_NODE)
    ]


def provision(guarantee: bool) -> None:
    variables = {f"{role}_enabled": False for role in ("cuda", "mpich", "lmod", "accounting", "guide")}
    variables["slurm_build_nvlink_guarantee"] = guarantee
    commands.playbook(f"inventories/{SITE}", "site.yml", variables)


def replay(jobs: list[dict[str, Any]]) -> list[dict[str, Any]]:
    program = f"rm -rf replay && python3 -c {shlex.quote(REPLAY.read_text())}"
    output = commands.run(*hosts.ssh_command("ctl", "demo"), program, stdin=json.dumps(jobs).encode())
    return [{**job, **outcome} for job, outcome in zip(jobs, json.loads(output), strict=True)]


def tally(node: sites.Host, results: list[dict[str, Any]]) -> Counter[str]:
    groups = [{gpus.gpu_uuid(node.name, index) for index in group} for group in node.nvlink]
    counts: Counter[str] = Counter()
    for job in (job for job in results if job["node"] == node.name):
        fits = any(job["size"] <= len(group) for group in groups)
        counts["can be split"] += fits and job["size"] > 1
        if job["end"] is None:
            counts["rejected or stuck"] += 1
            continue
        counts["split"] += fits and not any(group.issuperset(job["gpus"]) for group in groups)
        if len(job["gpus"]) != job["size"]:
            counts["wrong count"] += 1
            say(f"{job['command']} {job['options']} got {len(job['gpus'])} GPUs on {node.name}")
        counts["seconds"] = max(counts["seconds"], round(job["end"]))
    return counts


def run() -> list[str]:
    nodes = [host for host in sites.load(SITE) if host.nvlink]
    # --nodelist would still let a job spread to the other node.
    others = {node.name: ",".join(each.name for each in nodes if each != node) for node in nodes}
    jobs = [{**job, "node": name, "others": others[name]} for job in mix() for name in others]
    results = {}
    hosts.up(SITE)
    try:
        for variant in ("stock", "guarantee"):
            provision(variant == "guarantee")
            say(f"replaying {len(jobs)} jobs: {variant}")
            outcomes = replay(jobs)
            results.update({(node.name, variant): tally(node, outcomes) for node in nodes})
    finally:
        hosts.down()

    faults = ("split", "wrong count", "rejected or stuck")
    columns = ("can be split", *faults, "seconds")
    print(" | ".join(("node", "Slurm", *columns, "time against stock")))
    has_failed = False
    for (name, variant), counts in sorted(results.items(), key=lambda item: item[0][0]):
        ratio = counts["seconds"] / results[name, "stock"]["seconds"]
        print(" | ".join((name, variant, *(str(counts[column]) for column in columns), f"{ratio:.2f}")))
        has_failed |= variant == "guarantee" and (any(counts[fault] for fault in faults) or ratio > MOST_TIME_RATIO)
    return (
        [f"the guarantee must show no fault, and at most {MOST_TIME_RATIO:.2f} times stock's time"]
        if has_failed
        else []
    )
