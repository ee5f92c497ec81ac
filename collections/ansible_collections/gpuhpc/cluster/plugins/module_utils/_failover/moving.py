"""Moves a folder to the shared storage and back. At every moment one whole copy is in use."""

from __future__ import annotations

import errno
import shutil
from pathlib import Path

from .._base.errors import ClusterError
from .._base.runner import run

COPY_SECONDS = 3600
# In a folder whose copy may be there already, by a run that was killed.
UNDER_WAY = ".moving"
# Linux renames no mount point, and no folder that came with the image of an overlay root.
FIXED_IN_PLACE = (errno.EBUSY, errno.EXDEV)


def set_aside(folder: Path) -> None:
    """Under a name that nothing reads. Only the last is kept."""
    aside = folder.with_name(f"{folder.name}.moved")
    if folder.exists():
        shutil.rmtree(aside, ignore_errors=True)
        folder.rename(aside)


def copy(source: Path, target: Path) -> None:
    staged = target.with_name(f"{target.name}.new")
    shutil.rmtree(staged, ignore_errors=True)
    target.parent.mkdir(parents=True, exist_ok=True)
    run(["cp", "--archive", "--no-target-directory", str(source), str(staged)], timeout=COPY_SECONDS)
    (staged / UNDER_WAY).unlink(missing_ok=True)
    run(["sync", "--file-system", str(staged)], timeout=COPY_SECONDS)
    try:
        set_aside(target)
    except OSError as error:
        if error.errno not in FIXED_IN_PLACE:
            raise
        run(["find", str(target), "-mindepth", "1", "-delete"], timeout=COPY_SECONDS)
        run(["cp", "--archive", "--no-target-directory", str(staged), str(target)], timeout=COPY_SECONDS)
        shutil.rmtree(staged)
    else:
        staged.rename(target)


def refuse_to_replace(source: Path, target: Path, sign: str) -> None:
    """`sign` is a file that shows a folder to be in use."""
    if (target / sign).exists() and not (source / UNDER_WAY).exists():
        raise ClusterError(
            f"{target} is in use by a cluster. If this controller replaces a lost one, use playbooks/restore.yml. "
            "Otherwise choose an empty failover_folder."
        )


def share(local: Path, shared: Path, sign: str) -> None:
    """Leaves a link in the folder's place."""
    if local.exists():
        refuse_to_replace(local, shared, sign)
        (local / UNDER_WAY).touch()
        copy(local, shared)
        set_aside(local)
    elif not local.with_name(f"{local.name}.moved").exists():
        refuse_to_replace(local, shared, sign)
    shared.mkdir(exist_ok=True)
    link(local, shared)


def link(local: Path, shared: Path) -> None:
    local.parent.mkdir(parents=True, exist_ok=True)
    if local.is_symlink():
        local.unlink()
    else:
        set_aside(local)
    local.symlink_to(shared)


def take_back(local: Path) -> None:
    shared, own = local.resolve(), local.with_name(f"{local.name}.own")
    copy(shared, own)
    local.unlink()
    own.rename(local)
    set_aside(shared)
