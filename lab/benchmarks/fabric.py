"""From the listing of ibnetdiscover to topology.conf at 500 and 5,000 nodes, on the demo's controller."""

import json
from statistics import median

from .. import commands, hosts
from ..fat_trees import FatTree
from .records import LARGE, ROUNDS, SMALL, on_controller
from .timing import Ratio, report


def measure() -> list[str]:
    for count in (SMALL, LARGE):
        on_controller("invent", count)
        tree = FatTree(count)
        fabric = {"listing": tree.listing(), "ports": [tree.ports(node) for node in range(count)]}
        commands.run(
            *hosts.ssh_command("ctl"), f"cat > /root/cluster-{count}/fabric", stdin=json.dumps(fabric).encode()
        )
    rounds = [{count: on_controller("follow_fabric", count) for count in (SMALL, LARGE)} for _ in range(ROUNDS)]
    small, large = (median(each[count]["seconds"] for each in rounds) for count in (SMALL, LARGE))
    missed = report(Ratio(f"topology.conf for {LARGE} nodes with 4 rails", large, str(SMALL), small, 12))
    leaves, listed = rounds[-1][LARGE]["leaves"], on_controller("start", LARGE)
    print(f"its leaves | {leaves} | slurmctld starts, and lists {listed} nodes")
    if (leaves, listed) != (FatTree(LARGE).unit(LARGE - 1) + 1, LARGE):
        missed.append(f"slurmctld lists {listed} of {LARGE} nodes, under {leaves} leaves")
    return missed
