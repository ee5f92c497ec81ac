"""A controller's place in a pair, and what the two tell each other through their shared folder."""

from __future__ import annotations

import json
import struct
import time
from pathlib import Path
from typing import NamedTuple

from .._base import file_set
from .._base.errors import ClusterError
from .._base.formats import Format
from .._base.runner import run
from .._slurm_conf import controllers, installed_conf

PATH = Path("/etc/gpuhpc/failover.json")
FORMAT = Format("settings file", ("folder", "is_backup", "address"), "Run site.yml on this host.")
HEARTBEAT = struct.Struct(">QQ")
STOP_SECONDS = 600


def slurmctld_property(name: str) -> str:
    return run(["systemctl", "show", "--value", f"--property={name}", "slurmctld"]).strip()


def runs_slurmctld() -> bool:
    return slurmctld_property("MainPID") != "0"


def patience_seconds() -> float:
    """How long a controller may be without its storage. The backup takes over no sooner than twice that."""
    return controllers.takeover_seconds(installed_conf.settings()) / 3


def tell(path: Path, text: str) -> None:
    """Writes a message. It never makes the folder: on a bare mount point, that would pass for the storage."""
    staged = path.with_suffix(".new")
    staged.write_text(text)
    staged.replace(path)


class Member(NamedTuple):
    folder: Path
    is_backup: bool
    address: str

    @property
    def messages(self) -> Path:
        """Only root may read them. Where the storage is not mounted, this is missing, so nothing can be written."""
        return self.folder / "controllers"

    @property
    def hold_marker(self) -> Path:
        return self.messages / "backup-is-held"

    def lease(self, of_backup: bool) -> Path:
        return self.messages / ("backup" if of_backup else "primary")

    def renew_lease(self) -> None:
        # In this order, so that a lease which has seen the hold tells of the time after it.
        word = {"time": time.time(), "saw_hold": self.hold_marker.exists(), "runs": runs_slurmctld()}
        tell(self.lease(self.is_backup), json.dumps(word))

    def backup_may_run(self, seconds: float) -> bool:
        """By its lease. One that stands still for that long is a dead host's. The two clocks are never compared."""
        first, deadline = file_set.read(self.lease(True)), time.monotonic() + seconds
        while first and time.monotonic() < deadline:
            if (word := file_set.read(self.lease(True))) and word != first:
                said = json.loads(word)
                return bool(said["runs"] or (self.hold_marker.exists() and not said["saw_hold"]))
            time.sleep(0.2)
        return False

    def is_backup_active(self) -> bool:
        """By Slurm's heartbeat, which names the controller that wrote it last."""
        for name in ("heartbeat", "heartbeat.new", "heartbeat"):
            try:
                return bool(HEARTBEAT.unpack((self.folder / controllers.STATE / name).read_bytes())[1])
            except (FileNotFoundError, struct.error):
                # slurmctld unlinks the file, and then links the new one.
                continue
        return False

    def is_in_charge(self) -> bool:
        try:
            return self.messages.exists() and self.is_backup_active() == self.is_backup
        except OSError:
            return False


def read() -> Member | None:
    if not PATH.exists():
        return None
    stored = FORMAT.read(PATH)
    return Member(Path(stored["folder"]), stored["is_backup"], stored["address"])


def is_in_charge() -> bool:
    """Whether this host's services are the ones to act. A lone controller's always are."""
    return (member := read()) is None or member.is_in_charge()


def await_charge() -> None:
    while not is_in_charge():
        time.sleep(1)


def hold_backup() -> None:
    """Keeps the backup from taking over until the primary's slurmctld has been started again."""
    if not (member := read()):
        return
    tell(member.hold_marker, slurmctld_property("InvocationID"))
    deadline = time.monotonic() + STOP_SECONDS
    while member.backup_may_run(patience_seconds() + 2):
        if time.monotonic() > deadline:
            member.hold_marker.unlink()
            raise ClusterError("slurmctld on the backup controller does not stop. Stop it there, and run again.")
