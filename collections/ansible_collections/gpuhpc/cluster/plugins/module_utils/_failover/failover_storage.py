"""The module failover_storage: put a controller's records on the shared storage, or take them back."""

from __future__ import annotations

from contextlib import nullcontext
from pathlib import Path
from typing import Any

from .._base.records import RecordStore
from .._base.runner import attempt, run
from . import mirror, moving, pair
from .pair import Member

OPTIONS: dict[str, Any] = {
    "folder": {"type": "path"},
    "is_backup": {"type": "bool", "default": False},
}
# By the name in the shared folder. The second has the parts of the jobs' use of the GPUs.
SHARED = {"records": RecordStore().folder, "usage": Path("/var/spool/gpuhpc/runs")}
SIGN = RecordStore().cluster_path.name
# They keep some of what is in those folders in memory.
SERVICES = ("gpuhpc-repair", "gpuhpc-collector")


def unlinked(folder: Path) -> dict[Path, Path]:
    wanted = {local: folder / name for name, local in SHARED.items()}
    return {
        local: shared for local, shared in wanted.items() if not (local.is_symlink() and local.readlink() == shared)
    }


def join(member: Member) -> None:
    if member.is_backup:
        for local, shared in unlinked(member.folder).items():
            moving.link(local, shared)
        return
    store = RecordStore()
    with store.locked() if store.folder.exists() else nullcontext():
        for local, shared in unlinked(member.folder).items():
            moving.share(local, shared, SIGN)
    (member.folder / "usage").chmod(0o700)
    member.messages.mkdir(mode=0o700, exist_ok=True)


def leave(member: Member) -> None:
    links = [local for local in SHARED.values() if local.is_symlink()]
    if member.is_backup:
        for unit in ("gpuhpc-failover", *SERVICES, "slurmrestd", "slurmctld"):
            attempt(["systemctl", "disable", "--now", unit], timeout=pair.STOP_SECONDS)
        mirror.install({})
        for local in links:
            local.unlink()
        return
    # So that it never lifts the hold.
    attempt(["systemctl", "stop", "gpuhpc-failover"])
    pair.hold_backup()
    with RecordStore().locked():
        for local in links:
            moving.take_back(local)


def apply(module: Any) -> dict[str, Any]:
    folder, old = module.params["folder"], pair.read()
    new = folder and Member(Path(folder), module.params["is_backup"], "")
    is_due = bool(unlinked(new.folder) or not new.messages.exists()) if new else bool(old)
    if is_due and not module.check_mode:
        if new:
            join(new)
        elif old:
            leave(old)
        for unit in SERVICES:
            if attempt(["systemctl", "is-active", unit]).ok:
                run(["systemctl", "restart", unit])
    return {"changed": is_due}
