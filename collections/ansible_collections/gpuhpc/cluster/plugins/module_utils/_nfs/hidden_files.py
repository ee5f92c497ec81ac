"""Finds what a mount would hide: whatever lies under the mount point, and is not on the share just so."""

from __future__ import annotations

import filecmp
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from .._base.impersonation import acting_as

# What a login leaves in a home. These stay on the disk, under the mount.
TRACES = {
    *(".ansible", ".ansible_async", ".cache/motd.legal-displayed", ".sudo_as_admin_successful"),
    *(".bash_history", ".lesshst", ".viminfo"),
}
SKELETON = Path("/etc/skel")


def key_lines(path: Path) -> set[bytes]:
    return {line for line in map(bytes.strip, path.read_bytes().splitlines()) if line and not line.startswith(b"#")}


def is_on_share(local: Path, shared: Path) -> bool:
    """Whether the share has this file too.

    Looks as the file's owner, as sshd does, because the server trusts no root.
    """
    status = local.lstat()
    try:
        with acting_as(status.st_uid, status.st_gid):
            other = shared.lstat()
            if stat.S_IFMT(status.st_mode) != stat.S_IFMT(other.st_mode) or status.st_uid != other.st_uid:
                return False
            if local.is_symlink():
                return local.readlink() == shared.readlink()
            if local.name == "authorized_keys" or local.is_dir():
                # sshd ignores keys that anyone else could have written.
                is_as_safe = not other.st_mode & ~status.st_mode & stat.S_IWOTH
                return is_as_safe and (local.is_dir() or key_lines(local) <= key_lines(shared))
            return not local.is_file() or filecmp.cmp(local, shared)
    except OSError:
        return False


def is_trace(local: Path, in_home: Path) -> bool:
    original = SKELETON / in_home
    return str(in_home) in TRACES or (local.is_file() and original.is_file() and filecmp.cmp(local, original))


def hidden(mount_point: Path, share: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    for folder, folders, files in os.walk(mount_point, onerror=refuse):
        for name in sorted([*folders, *files]):
            local = Path(folder, name)
            relative = local.relative_to(mount_point)
            is_top = len(relative.parts) == 1
            if is_trace(local, Path(*relative.parts[1:])) or (is_top and name == "lost+found"):
                folders[:] = [each for each in folders if each != name]
            elif name in folders and not local.is_symlink() and not is_top and name != ".ssh":
                continue
            elif not is_on_share(local, share / relative):
                folders[:] = [each for each in folders if each != name]
                yield local
