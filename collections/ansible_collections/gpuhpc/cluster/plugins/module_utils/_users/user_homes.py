"""Makes users' homes, and keeps the inventory's keys in a block of their authorized_keys."""

from __future__ import annotations

import os
import pwd
import re
import shutil
import tempfile
from pathlib import Path

from .._base.impersonation import acting_as
from .._base.runner import attempt

BEGIN, END = b"# BEGIN gpuhpc.cluster: from the inventory\n", b"# END gpuhpc.cluster\n"
LARGEST_KEY_FILE = 4 << 20


def with_keys(text: bytes, keys: list[str]) -> bytes:
    """authorized_keys with our block of keys. The user's own lines stay."""
    block = BEGIN + "".join(f"{key}\n" for key in keys).encode() + END if keys else b""
    result, found = re.subn(re.escape(BEGIN) + b".*?" + re.escape(END), lambda _old: block, text, flags=re.DOTALL)
    return result if found else block + text


def relabel(folder: Path) -> None:
    """Restores SELinux's labels for sshd. Without SELinux, and on NFS, there is nothing to do."""
    attempt(["restorecon", "-R", str(folder)])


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
    relabel(home)
    return True


def install_keys(user: pwd.struct_passwd, keys: list[str], check_mode: bool) -> bool:
    with acting_as(user.pw_uid, user.pw_gid):
        path = Path(user.pw_dir, ".ssh/authorized_keys").resolve()
        if path.exists() and (not path.is_file() or path.stat().st_size > LARGEST_KEY_FILE):
            raise OSError(f"{path} is no plain file of up to 4 MB")
        old = path.read_bytes() if path.exists() else b""
        new = with_keys(old, keys)
        if new != old and not check_mode:
            path.parent.mkdir(mode=0o700, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as staged:
                staged.write(new)
            Path(staged.name).replace(path)
    if new != old and not check_mode:
        relabel(Path(user.pw_dir, ".ssh"))
    return new != old
