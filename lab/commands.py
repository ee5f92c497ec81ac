"""Runs the machine's programs for the lab."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

LABEL = "gpuhpc-lab"
# crun refuses hybrid cgroups, and the systemd manager needs a machine that runs systemd.
PODMAN = ("podman", "--runtime=runc", "--cgroup-manager=cgroupfs", "--events-backend=none")


class LabError(Exception):
    """A fault that the user can read without a traceback."""


def say(message: str) -> None:
    print(f"lab: {message}", file=sys.stderr, flush=True)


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
