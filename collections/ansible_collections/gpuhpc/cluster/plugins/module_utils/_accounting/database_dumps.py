"""Dumps the accounting database, and puts a dump back."""

from __future__ import annotations

import gzip
import shutil
import subprocess
import tempfile
import time
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from .._base.errors import ClusterError
from .._base.runner import run
from .._slurm.slurmctld import Slurmctld, forget_cluster_id
from .._slurm_conf import installed_conf
from .database import LOGIN

LAST_LINE = b"-- Dump completed"


def write(settings: Mapping[str, Any], prefix: str) -> Path:
    folder = Path(settings["dump_folder"])
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / time.strftime(f"{prefix}-%Y%m%dT%H%M%SZ.sql.gz", time.gmtime())
    command = ["mariadb-dump", LOGIN, "--single-transaction", "--no-tablespaces", settings["database"]]
    with tempfile.TemporaryDirectory(dir=folder) as work:
        staged = Path(work, path.name)
        staged.touch(mode=0o600)
        with subprocess.Popen(command, stdout=subprocess.PIPE) as dumper, gzip.open(staged, "wb") as packed:
            packed.writelines(dumper.stdout or ())
        if dumper.returncode:
            raise ClusterError("mariadb-dump failed. The earlier dumps are kept.")
        staged.replace(path)
    return path


def dump(settings: Mapping[str, Any]) -> Path:
    path = write(settings, "accounting")
    for old in sorted(path.parent.glob("accounting-*.sql.gz"))[: -settings["dumps_kept"]]:
        old.unlink()
    return path


def unpack(path: Path, target: IO[bytes]) -> None:
    try:
        with gzip.open(path) as packed:
            shutil.copyfileobj(packed, target)
    except (OSError, EOFError, zlib.error) as error:
        raise ClusterError(f"Cannot unpack {path}: {error}. Nothing was changed.") from None
    target.seek(max(target.tell() - 200, 0))
    if LAST_LINE not in target.read():
        raise ClusterError(f"{path} is no whole dump. Nothing was changed.")
    target.seek(0)


def restore(settings: Mapping[str, Any], path: Path) -> Path:
    """Returns a dump of what the database held until now. slurmctld keeps new records while slurmdbd is away."""
    name = settings["database"]
    Path(settings["dump_folder"]).mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=settings["dump_folder"], buffering=0) as statements:
        unpack(path, statements)
        run(["mariadb", LOGIN, f"--execute=CREATE DATABASE IF NOT EXISTS `{name}`"])
        run(["systemctl", "stop", "slurmdbd"])
        try:
            previous = write(settings, "before-restore")
            forget_cluster_id(installed_conf.settings())
            run(["mariadb", LOGIN, f"--execute=DROP DATABASE `{name}`; CREATE DATABASE `{name}`"])
            if subprocess.run(["mariadb", LOGIN, name], stdin=statements, check=False).returncode:
                raise ClusterError(f"MariaDB refused {path}. Restore {previous} to undo this.")
        finally:
            run(["systemctl", "start", "slurmdbd"])
    # It has the replaced accounts in memory.
    if Slurmctld().is_running():
        Slurmctld().reconfigure()
    return previous
