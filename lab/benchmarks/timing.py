"""Times playbook runs, and holds ratios against their targets."""

import re
import subprocess
import time
from dataclasses import dataclass

from .. import commands
from ..commands import LabError
from ..paths import REPO

FLOOR = "lab/benchmarks/ping.yml"


@dataclass(frozen=True)
class Timed:
    seconds: float
    output: str

    @property
    def changes(self) -> int:
        return sum(map(int, re.findall(r" changed=(\d+)", self.output.partition("PLAY RECAP")[2])))


@dataclass(frozen=True)
class Ratio:
    work: str
    seconds: float
    against: str
    base_seconds: float
    most: float


def playbook(inventory: str, path: str, *options: str, **variables: object) -> Timed:
    command, environment = commands.playbook_command(inventory, path, *options, **variables)
    start = time.monotonic()
    done = subprocess.run(command, cwd=REPO, env=environment, input="", capture_output=True, text=True, check=False)
    if done.returncode:
        raise LabError(f"{path} failed:\n{done.stdout[-4000:]}{done.stderr[-1000:]}")
    return Timed(time.monotonic() - start, done.stdout)


def unchanged_site(inventory: str, *options: str) -> float:
    if (timed := playbook(inventory, "site.yml", *options)).changes:
        raise LabError(f"site.yml had something to change:\n{timed.output[-4000:]}")
    return timed.seconds


def report(*ratios: Ratio) -> list[str]:
    missed = []
    for each in ratios:
        ratio = each.seconds / each.base_seconds
        times = f"{each.seconds:.2f} s against {each.base_seconds:.2f} s for {each.against}"
        print(f"{each.work} | {ratio:.2f} | at most {each.most:g} | {times}", flush=True)
        if ratio > each.most:
            missed.append(f"{each.work} is over {each.most:g} times {each.against}")
    return missed
