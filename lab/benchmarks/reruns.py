"""What an admin runs all day, on the demo, against a playbook of one ping."""

from statistics import median

from .. import commands, hosts
from ..commands import LabError
from .timing import FLOOR, Ratio, playbook, report, unchanged_site

SITE = "demo"
INVENTORY = f"inventories/{SITE}"
ROUNDS = 3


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
    """The runs take turns, so that other load on the machine meets them all."""
    floors, reruns, repairs, limits = [], [], [], []
    for hours in range(1, ROUNDS + 1):
        reruns.append(unchanged_site(INVENTORY))
        floors.append(playbook(INVENTORY, FLOOR).seconds)
        repairs.append(repair_file())
        limits.append(set_time_limit(hours))
        playbook(INVENTORY, "site.yml", "--tags=partitions")
    return report(
        Ratio("site.yml with nothing to change", median(reruns), "one ping", median(floors), 5),
        Ratio("site.yml with one drifted file", median(repairs), "one ping", median(floors), 9),
        Ratio("a partition's time limit, by tag", median(limits), "one ping", median(floors), 5),
    )
