"""The service gpuhpc-failover: stops a controller that has lost its storage, and keeps the backup ready."""

from __future__ import annotations

import socket
import sys
import threading
import time
from pathlib import Path

from .._base import daemons, file_set, service_loop
from .._base.errors import ClusterError
from .._base.file_set import FileSet
from .._base.records import RecordStore
from .._base.runner import attempt, run
from .._slurm import host_slurm, munge_keys
from .._slurm_conf import controllers, installed_conf
from . import job_ids, mirror, pair
from .pair import Member

# Holds the time of this boot at which the storage last answered.
LAST_CONTACT = Path("/run/gpuhpc/storage-answered")
# A backup that has once been active, or has reloaded, has forgotten the cluster's id. It could then take over only
# with slurmdbd, which is on the primary. So it restarts whenever the primary has loaded.
PRIMARY_LOADED = Path("/run/gpuhpc/primary-loaded")
RENEW_SECONDS, TEND_SECONDS, FRESH_SECONDS = 1, 2, 4


def silence_seconds() -> float:
    return time.monotonic() - float(file_set.read(LAST_CONTACT) or "-inf")


def backups_obstacle(member: Member) -> str | None:
    """Why the backup's slurmctld must not run."""
    if member.hold_marker.exists():
        return "a change on the primary holds it"
    if not (primary := mirror.read(member)) or member.address not in controllers.addresses(installed_conf.settings()):
        return "the primary's slurm.conf does not name it yet"
    if primary["series"] != mirror.own_series():
        return f"it has Slurm {mirror.own_series()}, and the primary {primary['series']}. Run site.yml on it"
    if primary["key"] != host_slurm.key_mark():
        return "its munge key is not the primary's. Run site.yml on it"
    return None


def reaches_backup() -> bool:
    settings = installed_conf.settings()
    port = controllers.first_port(settings)
    try:
        socket.create_connection((controllers.addresses(settings)[-1], port), timeout=3).close()
    except OSError:
        return False
    return True


def refuse_unsafe_start() -> None:
    """Before each start of slurmctld. systemd tries again."""
    if not (member := pair.read()):
        return
    deadline = time.monotonic() + 2 * FRESH_SECONDS
    while silence_seconds() > FRESH_SECONDS:
        if time.monotonic() > deadline:
            raise ClusterError(f"{member.folder} does not answer, or gpuhpc-failover does not run.")
        time.sleep(0.2)
    if member.is_backup and (obstacle := backups_obstacle(member)):
        raise ClusterError(f"The backup controller does not start: {obstacle}.")
    # A primary asks the backup to step down, and goes ahead even without an answer.
    if (
        not member.is_backup
        and member.is_backup_active()
        and not reaches_backup()
        and member.backup_may_run(FRESH_SECONDS)
    ):
        raise ClusterError("slurmctld does not start, because the backup controller is active and cannot be reached.")


class Guard:
    def __init__(self, member: Member) -> None:
        self.member, self.last_contact = member, time.monotonic()

    def renew(self) -> None:
        began = time.monotonic()
        self.member.renew_lease()
        self.last_contact = began
        file_set.write_together({LAST_CONTACT: str(began)})

    def tend_primary(self) -> None:
        is_loaded = pair.slurmctld_property("ActiveState") == "active" and not RecordStore().reload_marker.exists()
        if is_loaded and self.member.is_in_charge():
            mirror.publish(self.member)
            held_under = file_set.read(self.member.hold_marker)
            if held_under not in (None, pair.slurmctld_property("InvocationID")):
                self.member.hold_marker.unlink()

    def tend_backup(self) -> None:
        if primary := mirror.read(self.member):
            mirror.install(primary["files"])
            FileSet({PRIMARY_LOADED: str(primary.get("loaded_at"))}).install()
        unit = daemons.unit_properties("slurmctld")
        is_running = unit["ActiveState"] in ("active", "activating")
        if backups_obstacle(self.member):
            verb = "stop" if is_running else ""
        elif not is_running:
            verb = "start"
        else:
            loaded = [
                PRIMARY_LOADED,
                mirror.PROGRAM,
                munge_keys.PATH,
                *(installed_conf.FOLDER / name for name in mirror.files_in(installed_conf.FOLDER)),
            ]
            is_stale = daemons.changed_since_start(unit, list(map(str, loaded)))
            verb = "restart" if is_stale and not self.member.is_backup_active() else ""
        if verb and self.member.messages.exists():
            run(["systemctl", verb, "--no-block", "slurmctld"])

    def fence(self) -> None:
        """Slurm alone would go on handing out GPUs. This thread never touches the storage, which may hang."""
        if time.monotonic() - self.last_contact > pair.patience_seconds() and pair.runs_slurmctld():
            # A clean end would try to save the state, perhaps over the other controller's.
            attempt(["systemctl", "kill", "--signal=KILL", "slurmctld"])
            sys.stderr.write(
                f"{self.member.folder} does not answer, so slurmctld was killed. It starts when that is back.\n"
            )


def serve() -> None:
    if not (member := pair.read()):
        raise ClusterError("This host is not one of two controllers.")
    guard = Guard(member)
    duties = [
        (guard.renew, RENEW_SECONDS),
        (guard.tend_backup if member.is_backup else guard.tend_primary, TEND_SECONDS),
    ]
    if member.is_backup:
        duties.append((job_ids.PrimaryWatch(member).look, RENEW_SECONDS))
    threads = [threading.Thread(target=service_loop.forever, args=duty, daemon=True) for duty in duties]
    for thread in threads:
        thread.start()
    # systemd then starts it again.
    while all(thread.is_alive() for thread in threads):
        guard.fence()
        time.sleep(0.5)
