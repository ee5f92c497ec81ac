"""Makes users' homes, and keeps the inventory's keys in a block of their authorized_keys."""

from __future__ import annotations

import codecs
import os
import pwd
import shutil
import stat
import tempfile
from pathlib import Path

from .._base.impersonation import acting_as
from .._base.runner import attempt

BEGIN, END = b"# BEGIN gpuhpc.cluster: from the inventory\n", b"# END gpuhpc.cluster\n"
LARGEST_KEY_FILE = 4 << 20


def with_keys(text: bytes, keys: list[str]) -> bytes:
    """authorized_keys with our block of keys. The user's own lines stay, and so does a block that lacks its end."""
    block = BEGIN + "".join(f"{key}\n" for key in keys).encode() + END if keys else b""
    lines: list[bytes] = []
    start, is_placed = None, False
    for line in text.splitlines(keepends=True):
        # Editors add a byte-order mark, and change white space and line ends.
        bare = line.removeprefix(codecs.BOM_UTF8).strip()
        if start is None and bare == BEGIN.strip():
            start = len(lines)
        if start is not None and bare.startswith(END.strip()):
            # A key that was appended to a file without a last line end.
            appended = bare.removeprefix(END.strip()).strip()
            lines[start:] = [b"" if is_placed else block, appended and appended + b"\n"]
            start, is_placed = None, True
        else:
            lines.append(line)
    return b"".join(lines if is_placed else [block, *lines])


def read_keys(path: Path) -> bytes:
    """The user may put a pipe or a device in its place at any moment."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    except FileNotFoundError:
        return b""
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode) or status.st_size > LARGEST_KEY_FILE:
            raise OSError(f"{path} is no plain file of up to 4 MB")
        return os.read(descriptor, LARGEST_KEY_FILE)
    finally:
        os.close(descriptor)


def relabel(*arguments: str) -> None:
    """Restores SELinux's labels for sshd. Without SELinux, and on NFS, there is nothing to do."""
    attempt(["restorecon", *arguments])


def make_home(user: pwd.struct_passwd, check_mode: bool) -> bool:
    home = Path(user.pw_dir)
    if home.exists() or check_mode:
        return not home.exists()
    # Aside first, so that neither a killed run nor another host with the same /home sees half of it.
    with tempfile.TemporaryDirectory(dir=home.parent) as folder:
        staged = Path(shutil.copytree("/etc/skel", Path(folder, "home"), symlinks=True))
        for path in (staged, *staged.rglob("*")):
            os.lchown(path, user.pw_uid, user.pw_gid)
        staged.chmod(0o700)
        try:
            staged.rename(home)
        except OSError:
            if not home.exists():
                raise
    relabel("-R", str(home))
    return True


def install_keys(user: pwd.struct_passwd, keys: list[str], check_mode: bool) -> bool:
    with acting_as(user.pw_uid, user.pw_gid):
        path = Path(user.pw_dir, ".ssh/authorized_keys").resolve()
        old = read_keys(path)
        new = with_keys(old, keys)
        if new != old and not check_mode:
            path.parent.mkdir(mode=0o700, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as staged:
                staged.write(new)
            Path(staged.name).replace(path)
    if new != old and not check_mode:
        relabel(f"{user.pw_dir}/.ssh", f"{user.pw_dir}/.ssh/authorized_keys")
    return new != old
