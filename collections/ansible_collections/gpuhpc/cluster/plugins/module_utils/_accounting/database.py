"""The accounting database and its credentials. No password is ever on a command line or in a result."""

from __future__ import annotations

import re
import secrets
import shutil
from pathlib import Path

from .._base import file_set
from .._base.errors import ClusterError
from .._base.runner import Result, attempt

CLIENT_FILE = Path("/etc/gpuhpc/database.cnf")
SLURMDBD_FILE = Path("/etc/slurm/slurmdbd-secret.conf")
LOGIN = f"--defaults-file={CLIENT_FILE}"
# slurmdbd.conf has no way to quote the others.
PASSWORD = re.compile(r"[!$-\[\]-~]{1,256}")


def sql(statements: str, *options: str) -> Result:
    return attempt(["mariadb", *options, "--batch", "--connect-timeout=20"], stdin=statements)


def is_away() -> str:
    """Why the server does not answer, if so."""
    result = sql("DO 0;", LOGIN)
    return "" if result.ok else result.output.splitlines()[-1]


def require() -> None:
    if cause := is_away():
        raise ClusterError(f"The accounting database does not answer: {cause}. site.yml starts the controller's own.")


def install_secret(path: Path, text: str, owner: str, check_mode: bool) -> bool:
    if file_set.read(path) == text and path.stat().st_mode & 0o7777 == 0o600 and path.owner() == owner:
        return False
    if not check_mode:
        path.parent.mkdir(mode=0o755, exist_ok=True)
        staged = path.with_name(f".{path.name}.new")
        staged.unlink(missing_ok=True)
        staged.touch(mode=0o600)
        staged.write_text(text)
        shutil.chown(staged, owner, owner)
        staged.replace(path)
    return True


def create(host: str | None, name: str, user: str, password: str) -> Result:
    """Creates the database: here as root through the socket, or on the site's server as a user who exists."""
    statements = f"CREATE DATABASE IF NOT EXISTS `{name}`;"
    if host:
        return sql(statements, LOGIN)
    account, secret = f"'{user}'@'localhost'", password.replace("'", "''")
    statements += f"CREATE OR REPLACE USER {account} IDENTIFIED BY '{secret}'; GRANT ALL ON `{name}`.* TO {account};"
    return sql(statements)


def converge(host: str | None, port: int, name: str, user: str, password: str | None, check_mode: bool) -> bool:
    stored = re.search(r'^password="(.*)"$', file_set.read(CLIENT_FILE) or "", re.MULTILINE)
    password = password or (stored[1] if stored else secrets.token_urlsafe(24))
    client = f'[client]\nuser={user}\npassword="{password}"\n' + (f"host={host}\nport={port}\n" if host else "")
    before = file_set.read(CLIENT_FILE)
    changed = install_secret(CLIENT_FILE, client, "root", check_mode)
    if not sql(f"USE `{name}`;", LOGIN).ok:
        changed = True
        if not check_mode and not (result := create(host, name, user, password)).ok:
            if before:
                install_secret(CLIENT_FILE, before, "root", check_mode)
            raise ClusterError(
                f"MariaDB on {host or 'the controller'} gives {user} no database {name}: "
                f"{result.stderr.strip().splitlines()[-1]} "
                "Check the accounting_database variables, and the user's grants."
            )
    return install_secret(SLURMDBD_FILE, f"StoragePass={password}\n", "slurm", check_mode) or changed
