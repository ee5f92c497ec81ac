"""A one-GPU `srun true` with the check around it, against one without."""

from statistics import median

from .. import commands, hosts
from .timing import Ratio, report

SITE = "jobs"
INVENTORY = f"molecule/{SITE}/inventory"
NODE = "n2"
ROUNDS = 15
HOOKS = "/etc/slurm/hooks/prolog.d/30-health /etc/slurm/hooks/epilog.d/95-health"
# It then waits for the epilog, which would slow the next one down.
TIMER = f"""
import subprocess, time
start = time.monotonic()
subprocess.run("srun --nodelist={NODE} --gres=gpu:1 true", shell=True, check=True, cwd="/")
print(time.monotonic() - start)
while subprocess.check_output(["squeue", "--noheader"]):
    time.sleep(0.1)
"""


def seconds(has_check: bool) -> float:
    commands.run(*hosts.ssh_command(NODE), f"chmod {'+' if has_check else '-'}x {HOOKS}")
    return float(hosts.output_of("ctl", "python3", TIMER, user="demo"))


def measure() -> list[str]:
    commands.playbook(INVENTORY, "site.yml", {})
    without, checked = zip(*((seconds(False), seconds(True)) for _round in range(ROUNDS)), strict=True)
    return report(Ratio("a one-GPU srun with the check", median(checked), "one without", median(without), 1.5))
