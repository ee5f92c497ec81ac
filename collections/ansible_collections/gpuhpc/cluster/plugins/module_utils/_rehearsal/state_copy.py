"""A copy of slurmctld's saved state, taken while it runs."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# slurmctld saves a change at once, unless it has saved within the last five seconds.
SAVE_SECONDS = 6
LEFT_OUT = ("*.old", "*.new", "dbd.messages", "core*")


def await_save(folder: Path, since: float) -> None:
    """Waits until the saved jobs are those of the moment `since`."""
    last_save = 0.0
    for path in folder.glob("*_state"):
        with suppress(FileNotFoundError):
            last_save = max(last_save, path.stat().st_mtime)
    deadline = min(last_save, since) + SAVE_SECONDS
    while time.time() < deadline:
        with suppress(FileNotFoundError):
            if (folder / "job_state").stat().st_mtime > since:
                return
        time.sleep(0.05)


def read_file(path: Path) -> bytes | None:
    # While it saves, slurmctld unlinks a file and then links the new one.
    for candidate in (path, path.with_name(f"{path.name}.new"), path):
        with suppress(FileNotFoundError):
            return candidate.read_bytes()
    return None


@dataclass(frozen=True)
class StateCopy:
    files: dict[str, bytes]
    # The names of the jobs' own folders, by their parent. At its start slurmctld only looks whether they are there.
    job_folders: dict[str, list[str]]

    @classmethod
    def take(cls, folder: Path) -> StateCopy:
        paths = [path for path in folder.iterdir() if not any(map(path.match, LEFT_OUT))]
        names = {"job_state", *(path.name for path in paths if path.is_file())}
        files = {name: content for name in names if (content := read_file(folder / name)) is not None}
        if b"|" not in files.get("clustername", b"|"):
            # After a restore the cluster's id is to come from the database, for which a throwaway would wait in vain.
            files["clustername"] = files["clustername"].strip() + b"|1"
        # Afterwards, so that every job in the copy has its folder.
        return cls(files, {path.name: os.listdir(path) for path in folder.glob("hash.*")})  # noqa: PTH208

    def without_jobs(self) -> StateCopy:
        return StateCopy({name: content for name, content in self.files.items() if name != "job_state"}, {})

    def write(self, folder: Path, uid: int, gid: int) -> None:
        folder.mkdir(mode=0o700)
        for name, content in self.files.items():
            (folder / name).write_bytes(content)
        for parent, names in self.job_folders.items():
            (folder / parent).mkdir()
            for name in names:
                os.mkdir(f"{folder}/{parent}/{name}")  # noqa: PTH102
        for path in (folder, *folder.iterdir()):
            os.chown(path, uid, gid)
