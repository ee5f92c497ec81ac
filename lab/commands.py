"""Runs the machine's programs for the lab."""

import fcntl
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from .paths import CACHE, REPO, SUFFIX

LABEL = "gpuhpc-lab"
# Of this lab's containers, volumes and network. Containers inherit their image's label, so they need their own.
PREFIX = LABEL + SUFFIX
CONTAINER_LABEL = f"{LABEL}-name={PREFIX}"
# crun refuses hybrid cgroups, and the systemd manager needs a machine that runs systemd.
PODMAN = ("podman", "--runtime=runc", "--cgroup-manager=cgroupfs", "--events-backend=none")


class LabError(Exception):
    """A fault that the user can read without a traceback."""


def say(message: str) -> None:
    print(f"lab: {message}", file=sys.stderr, flush=True)


@contextmanager
def alone(work: str) -> Iterator[None]:
    """Labs share their caches, so they take turns at filling one."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{work}.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def as_root(*command: str | Path) -> list[str | Path]:
    return list(command) if os.geteuid() == 0 else ["sudo", "--preserve-env=http_proxy,https_proxy", *command]


def run(*command: str | Path, stdin: bytes = b"") -> bytes:
    result = subprocess.run(command, input=stdin, capture_output=True, check=False)
    if result.returncode:
        output = (result.stdout[-2000:] + result.stderr[-4000:]).decode(errors="replace")
        raise LabError(f"`{shlex.join(map(str, command))}` failed:\n{output}")
    return result.stdout


def podman(*arguments: str | Path, stdin: bytes = b"") -> bytes:
    return run(*as_root(*PODMAN, *arguments), stdin=stdin)


def podman_words(*arguments: str | Path) -> list[str]:
    return podman(*arguments).decode().split()


def playbook_command(inventory: str, path: str, *options: str, **variables: object) -> tuple[list[str], dict[str, str]]:
    """For the lab, with the environment in which it uses the repository's ansible.cfg, even under molecule."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("ANSIBLE_")}
    inventories = ["-i", inventory, "-i", "inventories/lab"]
    return ["ansible-playbook", *inventories, path, *options, "-e", json.dumps(variables)], environment


def playbook(inventory: str, path: str, variables: Mapping[str, object]) -> None:
    command, environment = playbook_command(inventory, path, **variables)
    if subprocess.run(command, cwd=REPO, env=environment, stdin=subprocess.DEVNULL, check=False).returncode:
        raise LabError(f"{path} failed.")
