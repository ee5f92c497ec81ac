"""How node code runs programs, so that it needs no Ansible and tests need no programs."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .errors import ClusterError

NOT_STARTED = 126
NOT_FOUND = 127
TIMED_OUT = 124
SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
# By these, root's profile would filter or reformat what Slurm's commands print, or change what they do.
SLURM_OPTION = re.compile(
    r"(SACCT|SACCTMGR|SALLOC|SBATCH|SCANCEL|SCONTROL|SINFO|SQUEUE|SRUN|SSHARE)_|SLURM_(?!CONF$|CONF_SERVER$)"
)


@dataclass(frozen=True)
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def ok(self) -> bool:
        return self.status == 0

    @property
    def output(self) -> str:
        return (self.stdout + self.stderr).strip()


def search_path() -> str:
    return f"{os.environ.get('PATH', '')}:{SYSTEM_PATH}".lstrip(":")


def is_installed(program: str) -> bool:
    return shutil.which(program, path=search_path()) is not None


def attempt(
    command: Sequence[str], stdin: str = "", timeout: float = 120, environment: Mapping[str, str] | None = None
) -> Result:
    """Runs a command. A missing or stuck program is a failed result, with the status that a shell would give."""
    inherited = {name: value for name, value in os.environ.items() if not SLURM_OPTION.match(name)}
    variables = {**inherited, "LC_ALL": "C", "PATH": search_path()}
    try:
        done = subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
            env={**variables, **(environment or {})},
            check=False,
        )
    except FileNotFoundError:
        return Result(NOT_FOUND, "", f"{command[0]} is not installed")
    except OSError as error:
        return Result(NOT_STARTED, "", f"{command[0]} cannot be started: {error.strerror}")
    except subprocess.TimeoutExpired:
        return Result(TIMED_OUT, "", f"{command[0]} did not end within {timeout:g} s")
    return Result(done.returncode, done.stdout, done.stderr)


def run(command: Sequence[str], timeout: float = 120, environment: Mapping[str, str] | None = None) -> str:
    result = attempt(command, timeout=timeout, environment=environment)
    if not result.ok:
        raise ClusterError(f"`{' '.join(command)}` failed: {result.output}")
    return result.stdout
