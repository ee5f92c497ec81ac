"""Packs all that a controller knows into one archive."""

from __future__ import annotations

import shutil
import tempfile
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from .._accounting import accounting_settings, database, database_dumps
from .._base.errors import ClusterError
from .._base.formats import Format
from .._base.records import RecordStore
from .._base.runner import attempt, run
from .._failover import pair
from .._rehearsal.state_copy import SAVE_SECONDS
from .._slurm import host_slurm, munge_keys, recovery
from .._slurm.slurmctld import Slurmctld
from .._slurm_conf import conf_reader, conf_text, installed_conf

MANIFEST = Path("/var/lib/gpuhpc/backup.json")
FORMAT = Format("backup", ("kept", "running_jobs"), "Use another archive of playbooks/backup.yml.")
KEY = munge_keys.PATH
TAR_SECONDS = 3600
ATTEMPTS = 3


def inside(path: Path) -> str:
    return str(path.relative_to("/"))


def pack(folder: Path, prefix: str, paths: Iterable[Path], staged: Mapping[Path, Path], needed: list[Path]) -> Path:
    """Writes an archive of the paths.

    `staged` has, by their place in the archive, files that lie elsewhere. Jobs come and go meanwhile.
    """
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    target = folder / time.strftime(f"{prefix}-%Y%m%dT%H%M%SZ.tar.gz", time.gmtime())
    with tempfile.TemporaryDirectory(dir=folder) as work:
        archive = Path(work, target.name)
        archive.touch(mode=0o600)
        for place, path in staged.items():
            Path(work, inside(place)).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, Path(work, inside(place)))
        command = ["tar", "--create", "--gzip", "--numeric-owner", "--ignore-failed-read", f"--file={archive}"]
        command += [f"--directory={work}", *map(inside, staged), "--directory=/"]
        command += [inside(path) for path in paths if path.exists()]
        for _attempt in range(ATTEMPTS):
            # 1 means that a file changed while tar read it.
            if (result := attempt(command, timeout=TAR_SECONDS)).status > 1:
                break
            listing = run(["tar", "--list", f"--file={archive}"], timeout=TAR_SECONDS).splitlines()
            if set(map(inside, needed)) <= set(listing):
                return archive.replace(target)
    raise ClusterError(f"No whole backup could be written to {folder}: {result.output[-500:]}")


def write(folder: Path, slurm: Slurmctld, prefix: str = "controller") -> Path:
    store, slurm_conf = RecordStore(), installed_conf.SLURM_CONF
    store.require_cluster()
    state = conf_text.state_folder(conf_reader.read(slurm_conf)).resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with store.locked(), tempfile.TemporaryDirectory(dir=folder) as work:
        queue, asked = slurm.queue(), time.monotonic()
        running = [job.id for job in queue or [] if job.nodes]
        staged = {MANIFEST: Path(work, MANIFEST.name)}
        manifest: dict[str, Any] = {"kept": host_slurm.kept_settings(), "running_jobs": running}
        next_id = "" if queue is None else slurm.setting("NEXT_JOB_ID")
        manifest["next_job_id"] = int(next_id) if next_id else None
        if member := pair.read():
            manifest["shared_folder"] = str(member.folder)
        staged[MANIFEST].write_text(FORMAT.serialize(manifest))
        if accounting_settings.PATH.exists():
            staged[recovery.DUMP] = database_dumps.write({**accounting_settings.read(), "dump_folder": work}, "dump")
        time.sleep(0 if queue is None else max(asked + SAVE_SECONDS - time.monotonic(), 0))
        # With two controllers, the first is a link to the second.
        records = dict.fromkeys([store.folder, store.folder.resolve()])
        paths = [*records, slurm_conf.parent, KEY, accounting_settings.PATH, database.CLIENT_FILE, state]
        return pack(folder, prefix, paths, staged, [state / "job_state", state / "node_state"])


def read_manifest(archive: Path) -> dict[str, Any]:
    """The archive's manifest. tar reads on to the end, and so finds any damage."""
    result = attempt(["tar", "--extract", "--to-stdout", f"--file={archive}", inside(MANIFEST)], timeout=TAR_SECONDS)
    if not result.ok:
        raise ClusterError(f"restore_file is no whole backup of playbooks/backup.yml: {result.stderr.strip()[-300:]}")
    return FORMAT.parse(result.stdout, "in restore_file")
