"""What an admin runs all day, on the demo, against a playbook of one ping."""

from statistics import mean

from .. import commands, hosts
from ..commands import LabError
from .timing import FLOOR, Ratio, playbook, report, unchanged_site

SITE = "demo"
INVENTORY = f"inventories/{SITE}"
ROUNDS = 5
PINGS = 3


def set_time_limit(hours: int) -> float:
    timed = playbook(
        INVENTORY, "site.yml", "--tags=partitions", slurm_partitions={"all": {"MaxTime": f"{hours}:00:00"}}
    )
    if not timed.changes:
        raise LabError("the new time limit changed nothing.")
    return timed.seconds


def repair_file() -> float:
    commands.run(*hosts.ssh_command("gpu01"), "echo '# stray' >> /etc/slurm/hooks/dispatch")
    if (timed := playbook(INVENTORY, "site.yml")).changes != 1:
        raise LabError(f"one drifted file made {timed.changes} changes.")
    return timed.seconds


def measure() -> list[str]:
    """A shared core changes its speed from one second to the next, so the times are means of many samples."""
    floors, reruns, repairs, limits = [], [], [], []
    for hours in range(1, ROUNDS + 1):
        reruns.append(unchanged_site(INVENTORY))
        # Not after a change: a reload of Slurm may slow the ping, which would flatter the ratios.
        floors += [playbook(INVENTORY, FLOOR).seconds for _ in range(PINGS)]
        repairs.append(repair_file())
        limits.append(set_time_limit(hours))
        playbook(INVENTORY, "site.yml", "--tags=partitions")
    return report(
        Ratio("site.yml with nothing to change", mean(reruns), "one ping", mean(floors), 5),
        Ratio("site.yml with one drifted file", mean(repairs), "one ping", mean(floors), 9),
        Ratio("a partition's time limit, by tag", mean(limits), "one ping", mean(floors), 5),
    )
