"""Runs a throwaway slurmctld that reaches no network, cannot run the site's scripts, and can write only its copy."""

from __future__ import annotations

import pwd
import secrets
import shutil
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from .._base import file_set
from .._base.errors import ClusterError
from .._base.runner import Result, attempt, search_path
from .._slurm.slurmctld import complaints
from .._slurm_conf import conf_text, controllers
from . import staged_conf
from .state_copy import StateCopy

# In memory, so that it cannot fill the disk of the real state.
PARENT = Path("/run")
START_SECONDS = 300
# This shell is process 1 of the namespaces. It ends with its input, also if we are killed, and so does all in there.
# The C library resolves no address on a host that has only 127.0.0.1.
# Until the shell ends, slurmctld may write a new file behind rm.
HOLDER = f"""
ip link set lo up && ip address add {staged_conf.ADDRESS}/32 dev lo && echo ready && read -r _line
for _try in 1 2 3 4 5; do rm -rf -- "$1" 2> /dev/null && break; done
"""
CONFINEMENT = (
    *("ProtectSystem=strict", "ProtectHome=read-only", "ReadOnlyPaths=/run -/dev/shm", "NoExecPaths=/"),
    *("NoNewPrivileges=yes", "LimitCORE=0", "OOMScoreAdjust=1000", "SuccessExitStatus=KILL"),
)


class NoRehearsalError(ClusterError):
    """The throwaway slurmctld cannot start."""


def program(name: str) -> Path:
    if not (path := shutil.which(name, path=search_path())):
        raise NoRehearsalError(f"{name} is not installed")
    return Path(path).resolve()


class Throwaway:
    def __init__(
        self, stack: ExitStack, files: Mapping[str, str], conf_dir: Path, state: StateCopy, has_accounts: bool
    ) -> None:
        """Starts it without waiting. It ends with `stack`."""
        self.slurmctld = program("slurmctld")
        self.folder = PARENT / f"gpuhpc-rehearsal-{secrets.token_hex(8)}"
        stack.callback(shutil.rmtree, self.folder, ignore_errors=True)
        self.state, self.conf, self.is_up = self.folder / "state", self.folder / "conf/slurm.conf", False
        self.enter = self.make_namespaces(stack)
        settings = conf_text.file_settings(files["slurm.conf"])
        self.port = controllers.first_port(settings)
        user = pwd.getpwnam(conf_text.value_of(settings, "SlurmUser") or "root")
        # Only now is someone there to remove it, if we are killed.
        self.folder.mkdir()
        self.folder.chmod(0o755)
        state.write(self.state, user.pw_uid, user.pw_gid)
        staged_conf.write(files, conf_dir, self.conf.parent, self.state, has_accounts)
        self.daemon = self.start(user, is_empty="job_state" not in state.files)
        stack.callback(self.stop)

    def make_namespaces(self, stack: ExitStack) -> list[str]:
        """Returns the command that enters them."""
        command = ["unshare", "--net", "--pid", "--fork", "sh", "-c", HOLDER, "sh", str(self.folder)]
        self.holder = stack.enter_context(
            subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={"PATH": search_path()},
                start_new_session=True,
                text=True,
            )
        )
        if (answer := self.holder.stdout.readline().strip() if self.holder.stdout else "") != "ready":
            raise NoRehearsalError(f"it gets no network of its own ({answer})")
        return [str(program("nsenter")), f"--net=/proc/{self.holder.pid}/ns/net"]

    def start(self, user: pwd.struct_passwd, is_empty: bool) -> subprocess.Popen[str]:
        daemon = self.slurmctld
        # Libraries and plugins count as programs.
        libraries = [f"-{prefix / name}" for prefix in (Path("/"), daemon.parents[1]) for name in ("lib", "lib64")]
        properties = [*CONFINEMENT, f"ReadWritePaths={self.state}"]
        properties.append(f"ExecPaths={self.enter[0]} {daemon} {' '.join(libraries)}")
        command = [str(program("systemd-run")), "--quiet", "--collect", "--wait", f"--unit={self.folder.name}"]
        command += [*(f"--property={each}" for each in properties), f"--setenv=SLURM_CONF={self.conf}", *self.enter]
        command += [f"--pid=/proc/{self.holder.pid}/ns/pid_for_children", f"--setuid={user.pw_uid}"]
        command += [f"--setgid={user.pw_gid}", str(daemon), "-D", *(["-c"] if is_empty else [])]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    def stop(self) -> None:
        attempt(["systemctl", "kill", "--signal=KILL", self.folder.name])
        self.holder.communicate()
        self.daemon.communicate()

    def listens(self) -> bool:
        tables = "".join(file_set.read(Path(f"/proc/{self.holder.pid}/net/{name}")) or "" for name in ("tcp", "tcp6"))
        return any(
            row[1].endswith(f":{self.port:04X}") and row[3] == "0A" for row in map(str.split, tables.splitlines())
        )

    def failure(self) -> str:
        log = file_set.read(self.state / "slurmctld.log") or ""
        log = log or attempt(["journalctl", f"--unit={self.folder.name}", "--lines=20", "--output=cat"]).stdout
        return complaints(log[max(log.rfind("fatal: "), 0) :]) or log.strip()[-300:] or "it ends without a word"

    def wait(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self.is_up:
            if self.daemon.poll() is not None:
                raise NoRehearsalError(self.failure())
            if time.monotonic() > deadline:
                raise NoRehearsalError(f"it does not answer within {START_SECONDS} s")
            self.is_up = self.listens() and self.attempt(["scontrol", "ping"]).stdout.rstrip().endswith("UP")
            time.sleep(0 if self.is_up else 0.05)

    def attempt(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> Result:
        """Runs a client. Options of nsenter may come first."""
        return attempt([*self.enter, *command], environment={**(environment or {}), "SLURM_CONF": str(self.conf)})

    def run(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> str:
        self.wait()
        if not (result := self.attempt(command, environment)).ok:
            raise NoRehearsalError(result.stderr.strip()[-300:] if self.daemon.poll() is None else self.failure())
        return result.stdout
