"""What hundreds of hosts cost the control machine, by a replay of the demo's answers."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import mean

from ..commands import LabError
from ..paths import MIRROR_FILES, REPO
from ..sources import chosen
from . import made_up_site
from .made_up_site import Recording
from .timing import Ratio, report

FEW, MANY = 100, 1000
FEW_IN_PREFLIGHT, MANY_IN_PREFLIGHT = 500, 5000
PREFLIGHT_ROUNDS = 5
SHORT_REPLAYS = 2
MOST_MEGABYTES = 2000
SAMPLE_SECONDS = 2


def megabytes_of(pid: int) -> int:
    """With its workers. Memory that they share counts once."""
    workers = [child for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()]
    total = 0
    for process in (pid, *workers):
        with suppress(OSError):
            total += sum(
                map(int, re.findall(r"^Pss: +(\d+)", Path(f"/proc/{process}/smaps_rollup").read_text(), re.MULTILINE))
            )
    return total >> 10


def replay(recording: Recording, count: int) -> tuple[float, int]:
    """The CPU seconds for each host, and the most megabytes."""
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        command = ["ansible-playbook", "-i", str(made_up_site.write(recording, count, Path(folder))), "site.yml"]
        environment = {**os.environ, "ANSIBLE_CONNECTION_PLUGINS": str(Path(__file__).with_name("connection"))}
        process = subprocess.Popen(command, cwd=REPO, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        peak = 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            with suppress(OSError):
                peak = max(peak, megabytes_of(process.pid))
            time.sleep(SAMPLE_SECONDS)
        # The roles would have made calls that have no answer.
        if ended[1] or Path(log.name).read_text().count(" changed=0 ") != count + 1:
            raise LabError(f"the replay on {count} hosts failed:\n{Path(log.name).read_text()[:4000]}")
    return (ended[2].ru_utime + ended[2].ru_stime) / (count + 1), peak


def preflight_seconds(recording: Recording, count: int) -> float:
    addresses, tarball = made_up_site.nodes(recording, count), MIRROR_FILES / chosen()["slurm"].name
    answers = {name: made_up_site.answers_of_node(recording, name, address) for name, address in addresses.items()}
    answers[made_up_site.CONTROLLER] = made_up_site.answers_of_controller(recording, addresses)
    site = {
        "facts": {name: own["facts"]["ansible_facts"]["gpuhpc"] for name, own in answers.items()},
        "variables": {
            **recording[made_up_site.MODEL]["variables"],
            "nfs_server": "filer.example.org",
            "slurm_build_source": str(tarball),
        },
    }
    program = [sys.executable, str(Path(__file__).with_name("large_preflight.py"))]
    environment = {**os.environ, "PYTHONPATH": str(REPO / "collections")}
    return float(subprocess.check_output(program, input=json.dumps(site), text=True, env=environment))


def measure(recording: Recording) -> list[str]:
    counts = (FEW_IN_PREFLIGHT, MANY_IN_PREFLIGHT)
    rounds = [[preflight_seconds(recording, count) for count in counts] for _ in range(PREFLIGHT_ROUNDS)]
    short, long = (mean(seconds) for seconds in zip(*rounds, strict=True))
    missed = report(Ratio(f"preflight on {MANY_IN_PREFLIGHT} hosts", long, str(FEW_IN_PREFLIGHT), short, 12))
    # Shared cores change their speed, so the short runs lie on both sides of the long one.
    earlier = [replay(recording, FEW)[0] for _ in range(SHORT_REPLAYS)]
    many, megabytes = replay(recording, MANY)
    few = mean(earlier + [replay(recording, FEW)[0] for _ in range(SHORT_REPLAYS)])
    missed += report(Ratio(f"CPU time for each of {MANY} unchanged hosts", many, f"each of {FEW}", few, 1.2))
    print(f"its memory | {megabytes} MB | under {MOST_MEGABYTES}")
    return [*missed, f"{MANY} hosts take {megabytes} MB"] if megabytes >= MOST_MEGABYTES else missed
