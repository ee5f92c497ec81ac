"""Talks to the Slurm controller. All but the states of nodes needs it to be on this host."""

from __future__ import annotations

import re
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from .._base import hostlist
from .._base.errors import ClusterError
from .._base.records import RecordStore
from .._base.runner import attempt, run
from .._slurm_conf import conf_text, controllers, installed_conf
from .._slurm_conf.conf_text import Settings
from . import job_queue, submission_gate
from .jobs import Job

OUR_REASON = "gpuhpc: "
# Only maintain.yml, or the change itself, ends this drain.
WAITING_FOR_MAINTENANCE = "waiting for maintenance"
WAITING_FOR_REMOVAL = "waiting for removal"
# The health check lifts these drains by itself, so a change that takes the node over must replace them.
HEALTH_REASON = "gpuhpc health: "
# Only a validation ends these.
REPAIR_REASON = "gpuhpc repair: "
REPAIR_UNDER_WAY = "under way"
# Slurm's own, which it writes over no other drain.
SECOND_LAUNCH_REASON = "Duplicate jobid"
LAUNCH_SECONDS = 20
TAKEBACK_SECONDS = 120


@dataclass(frozen=True)
class NodeState:
    flags: frozenset[str]
    reason: str = ""
    has_registered: bool = True
    partitions: tuple[str, ...] = ()
    has_shards: bool = False
    has_gpus: bool = False
    comment: str = ""

    @property
    def is_held(self) -> bool:
        return bool(self.flags & {"DRAIN", "DOWN", "FAIL"})

    @property
    def is_drained_by_us(self) -> bool:
        return "DRAIN" in self.flags and self.reason.startswith(OUR_REASON)

    @property
    def is_drained_by_health(self) -> bool:
        return "DRAIN" in self.flags and self.reason.startswith(HEALTH_REASON)

    @property
    def is_drained_for_second_launch(self) -> bool:
        """A controller that crashed or took over has started a job again where it still ran. The node is sound."""
        return "DRAIN" in self.flags and self.reason == SECOND_LAUNCH_REASON

    @property
    def resumes_by_itself(self) -> bool:
        return self.is_drained_by_health or self.is_drained_for_second_launch

    @property
    def is_repairing_itself(self) -> bool:
        return "DRAIN" in self.flags and self.reason.startswith(REPAIR_REASON + REPAIR_UNDER_WAY)

    @property
    def is_held_by_others(self) -> bool:
        """A node that is only down for its silence takes jobs again as soon as it registers."""
        is_silent = "DRAIN" not in self.flags and self.reason.startswith("Not responding")
        return self.is_held and not (is_silent or self.is_drained_by_us or self.resumes_by_itself)

    @property
    def waits_for_maintenance(self) -> bool:
        return self.is_drained_by_us and self.reason == OUR_REASON + WAITING_FOR_MAINTENANCE

    @property
    def registration_problem(self) -> str | None:
        if "INVALID_REG" in self.flags:
            return f"Slurm rejects its hardware ({self.reason})"
        if not self.has_registered or self.flags & {"UNKNOWN", "NOT_RESPONDING"}:
            return "its slurmd does not answer the controller"
        return None


@dataclass(frozen=True)
class Jobs:
    """What running and waiting jobs use."""

    nodes: frozenset[str] = frozenset()
    partitions: frozenset[str] = frozenset()


def node_blocks(listing: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each node's text in `scontrol show nodes`, and its fields."""
    for block in re.split(r"^(?=NodeName=)", listing, flags=re.MULTILINE)[1:]:
        # A key's first appearance counts: later ones may be inside someone's reason or comment.
        yield block, dict(reversed(re.findall(r"(?<!\S)(\w+)=(\S*)", block)))


def parse_nodes(listing: str) -> dict[str, NodeState]:
    states = {}
    for block, fields in node_blocks(listing):
        reason = re.search(r"^\s+Reason=(.*?)(?: \[\S+@\S+\])?$", block, re.MULTILINE)
        comment = re.search(r"^\s+Comment=(.*)", block, re.MULTILINE)
        states[fields["NodeName"]] = NodeState(
            flags=frozenset(fields["State"].split("+")),
            reason=reason[1] if reason else "",
            has_registered=fields["SlurmdStartTime"] != "None",
            partitions=tuple(filter(None, fields.get("Partitions", "").split(","))),
            has_shards="shard:" in fields.get("Gres", ""),
            has_gpus="gpu:" in fields.get("Gres", ""),
            comment=comment[1].strip() if comment else "",
        )
    return states


def complaints(text: str) -> str:
    # Without a mailer, every start complains of MailProg.
    return " ".join(dict.fromkeys(re.findall(r"(?:error|fatal): (?!Configured MailProg)(.*)", text)[-8:]))


def forget_cluster_id(settings: Settings) -> None:
    """Drops slurmctld's saved cluster id, so that it takes the database's. It would stop for good at another."""
    path = conf_text.state_folder(settings) / "clustername"
    if path.exists():
        path.write_text(path.read_text().partition("|")[0])


class Slurmctld:
    def is_running(self) -> bool:
        return attempt(["systemctl", "is-active", "slurmctld"]).ok

    def may_answer(self) -> bool:
        """The backup controller answers for a primary that is stopped."""
        return self.is_running() or controllers.has_backup(installed_conf.settings())

    def nodes(self, only: str = "") -> dict[str, NodeState]:
        return parse_nodes(run(["scontrol", "--all", "show", "nodes", *filter(None, [only])]))

    def setting(self, key: str) -> str:
        """A value of `scontrol show config`, which has some that slurm.conf lacks. Empty without an answer."""
        found = re.search(rf"^{key}\s*= *(.*)", attempt(["scontrol", "show", "config"]).stdout, re.MULTILINE)
        return found[1] if found else ""

    def whole_queue(self) -> list[Job] | None:
        """The jobs with the ended ones, or None when slurmctld does not answer."""
        try:
            return job_queue.read_all() if self.may_answer() else None
        except ClusterError:
            return None

    def queue(self) -> list[Job] | None:
        return None if (jobs := self.whole_queue()) is None else [job for job in jobs if job.matters]

    def queue_after_launches(self) -> list[Job] | None:
        """A reload drops a launch that a node has yet to answer, and the job would wait in its prolog for ever."""
        deadline = time.monotonic() + LAUNCH_SECONDS
        while True:
            queue = self.whole_queue()
            if not any(job.is_launching for job in queue or []) or time.monotonic() > deadline:
                return queue
            time.sleep(0.5)

    def jobs(self) -> Jobs | None:
        if (queue := self.queue()) is None:
            return None
        return Jobs(
            nodes=frozenset(name for job in queue for name in job.nodes),
            partitions=frozenset(name for job in queue if not job.has_ended for name in job.partitions),
        )

    def holding_submissions(self) -> AbstractContextManager[None]:
        return submission_gate.closed()

    def drain(self, names: Iterable[str], reason: str) -> bool:
        """Drains the nodes that nobody else has drained. Returns whether anything changed."""
        names = list(names)
        states = self.nodes() if names else {}
        reason = OUR_REASON + reason
        ours = [name for name in names if not states[name].is_held_by_others]
        # Slurm may keep the reason of a drain that has ended.
        if changing := [name for name in ours if "DRAIN" not in states[name].flags or states[name].reason != reason]:
            self.set_drain(changing, reason)
        return bool(changing)

    def set_drain(self, names: Iterable[str], reason: str) -> None:
        run(["scontrol", "update", f"NodeName={hostlist.fold(names)}", "State=DRAIN", f"Reason={reason}"])

    def set_down(self, name: str, reason: str) -> None:
        """Sets the node down, so that Slurm requeues its jobs or ends them as NODE_FAIL."""
        run(["scontrol", "update", f"NodeName={name}", "State=DOWN", f"Reason={reason}"])

    def lift_drain(self, names: Iterable[str]) -> None:
        run(["scontrol", "update", f"NodeName={hostlist.fold(names)}", "State=UNDRAIN"])

    def drain_if_idle(self, name: str, reason: str) -> bool:
        """Drains a node without jobs. It looks again afterwards, because the scheduler may start one at any moment."""
        if (jobs := self.jobs()) is None or name in jobs.nodes:
            return False
        was_held = "DRAIN" in self.nodes()[name].flags
        self.drain([] if was_held else [name], reason)
        if (jobs := self.jobs()) is not None and name not in jobs.nodes:
            self.drain([name] if self.nodes()[name].resumes_by_itself else [], reason)
            return True
        self.undrain([] if was_held else [name])
        return False

    def undrain(self, names: Iterable[str]) -> None:
        """Lifts our own drains, and no others."""
        names = list(names)
        states = self.nodes() if names else {}
        if ours := [name for name in names if name in states and states[name].is_drained_by_us]:
            self.lift_drain(ours)

    def check(self, files: Mapping[str, str], conf_dir: Path) -> None:
        """Has a client parse the files, because slurmctld has no test flag."""
        with tempfile.TemporaryDirectory() as folder:
            for name, content in files.items():
                Path(folder, name).write_text(content, encoding="utf-8")
            # slurm.conf may include files that the site put beside it.
            for path in conf_dir.glob("*"):
                if path.name not in files:
                    Path(folder, path.name).symlink_to(path)
            result = attempt(["scontrol", "show", "hostnames", "x"], environment={"SLURM_CONF": f"{folder}/slurm.conf"})
        if not result.ok or complaints(result.stderr):
            detail = (complaints(result.stderr) or result.output).replace(f"{folder}/", "")
            raise ClusterError(f"Slurm rejects the new configuration: {detail} Nothing changed; correct the setting.")

    def reconfigure(self) -> None:
        """Reconfigures under the lock, so that slurmctld never reads the files halfway through another run's change."""
        with RecordStore().locked():
            run(["scontrol", "reconfigure"], timeout=600)

    def await_takeback(self) -> None:
        """An active backup takes half a minute to step down, which is longer than any command waits."""
        deadline = time.monotonic() + TAKEBACK_SECONDS
        while self.is_running() and time.monotonic() < deadline:
            if re.search(r"\(primary\) at \S+ is UP", attempt(["scontrol", "ping"]).stdout):
                return
            time.sleep(1)

    def load(self, settings: Settings, restart: bool) -> None:
        """Makes the daemon use the files on disk. After a failed reconfigure the old process goes on."""
        state = conf_text.state_folder(settings)
        if not state.exists():
            state.mkdir(mode=0o700, parents=True)
            shutil.chown(state, "slurm", "slurm")
        log = Path(conf_text.value_of(settings, "SlurmctldLogFile") or "/dev/null")
        log_start = log.stat().st_size if log.exists() else 0
        if restart or not self.is_running():
            has_saved_state = (state / "job_state").exists()
            if not has_saved_state:
                # A first start was cut short. With an id, 26.05 takes the missing state for a loss, and stops.
                forget_cluster_id(settings)
            attempt(["systemctl", "reset-failed", "slurmctld"])
            result = attempt(["systemctl", "restart", "slurmctld"], timeout=600)
            if result.ok and controllers.has_backup(settings):
                self.await_takeback()
            if result.ok and not (restart and has_saved_state):
                # This saves the state at once, and sends the files to the nodes that have run on meanwhile.
                result = attempt(["scontrol", "reconfigure"], timeout=600)
        else:
            result = attempt(["scontrol", "reconfigure"], timeout=600)
        if result.ok:
            result = attempt(["sinfo", "--summarize"])
        if not result.ok:
            if not self.is_running():
                # systemd would go on trying.
                attempt(["systemctl", "stop", "slurmctld"])
            logged = log.read_bytes()[log_start:].decode(errors="replace") if log.exists() else ""
            raise ClusterError(f"slurmctld rejects the new configuration: {complaints(logged) or result.output}")


class NoSlurmctld(Slurmctld):
    """A slurmctld that never runs, for a preview on a machine that need not have Slurm."""

    def is_running(self) -> bool:
        return False

    def may_answer(self) -> bool:
        return False

    def check(self, files: Mapping[str, str], conf_dir: Path) -> None:
        return
