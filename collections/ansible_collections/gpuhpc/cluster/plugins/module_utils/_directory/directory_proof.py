"""The module directory_proof: search the directory as SSSD would, before any login depends on it."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._base.errors import ClusterError
from .._base.runner import attempt

OPTIONS: dict[str, Any] = {
    "uris": {"type": "list", "elements": "str", "required": True},
    "base": {"type": "str", "required": True},
    "ca": {"type": "str", "required": True},
    "bind_dn": {"type": "str", "default": ""},
    "password": {"type": "str", "default": "", "no_log": True},
    "groups": {"type": "list", "elements": "str", "default": []},
}
SIZE_LIMIT_EXCEEDED, NO_SUCH_OBJECT, INVALID_CREDENTIALS = 4, 32, 49
UNCHANGED = "No login was changed."


def has_entry(uri: str, options: Mapping[str, Any], folder: Path, wanted: str) -> bool:
    command = ["ldapsearch", "-x", "-LLL", "-o", "nettimeout=10", "-z", "1", "-H", uri, "-b", options["base"]]
    command += ["-ZZ"] * uri.startswith("ldap:")
    command += ["-D", options["bind_dn"], "-y", str(folder / "password")] if options["bind_dn"] else []
    trust = {
        "LDAPTLS_CACERT": str(folder / "ca"),
        "LDAPTLS_CACERTDIR": str(folder / "none"),
        "LDAPTLS_REQCERT": "demand",
    }
    result = attempt([*command, wanted, "1.1"], timeout=60, environment=trust)
    if result.status == INVALID_CREDENTIALS:
        raise ClusterError(f"{uri} refuses directory_bind_dn or directory_password. {UNCHANGED}")
    if result.status not in (0, SIZE_LIMIT_EXCEEDED, NO_SUCH_OBJECT):
        raise ClusterError(
            f"{uri} cannot be reached, or directory_ca has not signed a certificate for that name "
            f"({' '.join(result.stderr.split())[:200]}). {UNCHANGED}"
        )
    return any(line.startswith("dn:") for line in result.stdout.splitlines())


def apply(module: Any) -> dict[str, Any]:
    options = module.params
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "none").mkdir()
        for file in ("ca", "password"):
            (folder / file).touch(mode=0o600)
            (folder / file).write_text(options[file], encoding="utf-8")
        for uri in options["uris"]:
            if not has_entry(uri, options, folder, "(|(objectClass=posixAccount)(objectClass=user))"):
                raise ClusterError(
                    f"{uri} shows no user under directory_base. Check that, and directory_bind_dn. {UNCHANGED}"
                )
        for group in options["groups"]:
            if not has_entry(options["uris"][0], options, folder, f"(cn={group})"):
                raise ClusterError(f"directory_groups names {group}, which the directory does not show. {UNCHANGED}")
    return {"changed": False}
