"""From records to slurm.conf at 500 and 5,000 nodes, on the demo's controller."""

import json
import shlex
from pathlib import Path
from statistics import median
from typing import Any

from .. import hosts
from .timing import Ratio, report

PROGRAM = Path(__file__).with_name("large_cluster.py")
SMALL, LARGE = 500, 5000
MOST_MEGABYTES = 300
ROUNDS = 3


def on_controller(*arguments: object) -> Any:
    command = f"PYTHONPATH=/usr/local/sbin/gpuhpc-node python3 - {shlex.join(map(str, arguments))}"
    return json.loads(hosts.output_of("ctl", command, PROGRAM.read_text()))


def measure() -> list[str]:
    for count in (SMALL, LARGE):
        on_controller("invent", count)
    rounds = [{count: on_controller("configure", count) for count in (SMALL, LARGE)} for _ in range(ROUNDS)]
    small, large = (median(each[count]["seconds"] for each in rounds) for count in (SMALL, LARGE))
    missed = report(Ratio(f"slurm.conf from {LARGE} records", large, str(SMALL), small, 12))
    megabytes, listed = max(each[LARGE]["megabytes"] for each in rounds), on_controller("start", LARGE)
    print(f"its memory | {megabytes} MB | under {MOST_MEGABYTES} | slurmctld starts, and lists {listed} nodes")
    if megabytes >= MOST_MEGABYTES:
        missed.append(f"{LARGE} records take {megabytes} MB")
    if listed != LARGE:
        missed.append(f"slurmctld lists {listed} of {LARGE} nodes")
    return missed
