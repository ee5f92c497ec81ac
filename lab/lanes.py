"""Runs lists of molecule scenarios side by side, each list in a lab of its own."""

import os
import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from .commands import LabError, say
from .paths import LOGS, NAME, REPO

LINES_OF_A_FAILURE = 150


def passes(scenario: str, lab_name: str) -> bool:
    log, start = LOGS / f"{scenario}.log", time.monotonic()
    say(f"{scenario} starts; its output goes to {log}")
    with log.open("w") as output:
        command, environment = ["molecule", "test", "--scenario-name", scenario], {**os.environ, "LAB_NAME": lab_name}
        done = subprocess.run(
            command, cwd=REPO, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output, check=False
        )
    if done.returncode:
        print(*log.read_text(errors="replace").splitlines()[-LINES_OF_A_FAILURE:], sep="\n", flush=True)
    say(f"{scenario} {'FAILED' if done.returncode else 'passed'} in {(time.monotonic() - start) / 60:.1f} minutes")
    return not done.returncode


def run(lanes: Sequence[str]) -> None:
    """The first lane has the caller's lab. A failure stops no other scenario."""

    def failures(number: int) -> list[str]:
        lab_name = f"{NAME}lane{number + 1}" if number else NAME
        return [scenario for scenario in lanes[number].split() if not passes(scenario, lab_name)]

    LOGS.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(lanes)) as pool:
        failed = [scenario for own in pool.map(failures, range(len(lanes))) for scenario in own]
    if failed:
        raise LabError(f"these scenarios failed: {', '.join(failed)}.")
