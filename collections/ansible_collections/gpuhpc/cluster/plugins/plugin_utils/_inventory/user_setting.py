"""Reads users_local."""

from __future__ import annotations

import base64
import re
from typing import Any

from ...module_utils._base import nested_values
from ...module_utils._base.errors import ClusterError
from ...module_utils._users.user_record import FIRST_ORDINARY_ID, NAME

KEYS = ("ssh_keys", "groups", "uid", "shell", "comment")
PUBLIC_KEY = re.compile(r"(?:^| )((?:ssh|ecdsa|sk)-[\w@.-]+) +([A-Za-z0-9+/=]+)(?: |$)")
LONGEST_KEY = 16384


def is_whole_key(line: str) -> bool:
    """Whether an SSH public key is complete.

    A key is a row of fields, each after its length, and the first is its type. A cut paste breaks that.
    """
    if len(line) > LONGEST_KEY or not line.isprintable() or not (match := PUBLIC_KEY.search(line)):
        return False
    try:
        rest = base64.b64decode(match[2], validate=True)
    except ValueError:
        return False
    if not rest[4:].startswith(match[1].encode()):
        return False
    fields = 0
    while len(rest) >= (end := 4 + int.from_bytes(rest[:4], "big")):
        rest, fields = rest[end:], fields + 1
    return not rest and fields > 1


def ssh_keys(where: str, value: Any) -> list[str]:
    texts = value if isinstance(value, list) else [value or ""]
    lines = [" ".join(line.split()) for text in texts for line in str(text).splitlines()]
    keys = list(dict.fromkeys(line for line in lines if line and not line.startswith("#")))
    for number, key in enumerate(keys, 1):
        # Without the text, which may be a private key.
        if not is_whole_key(key):
            raise ClusterError(f"{where}: line {number} is no whole public key. Paste the one line of a .pub file.")
    return keys


def parse_user(where: str, value: Any) -> dict[str, Any]:
    user = nested_values.entries(where, value, KEYS)
    comment = str(user.get("comment") or "")
    if ":" in comment or not comment.isprintable() or len(comment) > 255:
        raise ClusterError(f"{where}.comment must be one line of up to 255 characters, without a colon.")
    return {
        "ssh_keys": ssh_keys(f"{where}.ssh_keys", user.get("ssh_keys")),
        "groups": nested_values.names(f"{where}.groups", user.get("groups"), NAME),
        "uid": nested_values.number(f"{where}.uid", user.get("uid"), least=FIRST_ORDINARY_ID),
        "shell": user.get("shell") and nested_values.name(f"{where}.shell", user["shell"], r"(/[\w.+-]+)+"),
        "comment": comment,
    }


def parse(value: Any) -> dict[str, dict[str, Any]]:
    return {
        nested_values.name("users_local", name, NAME): parse_user(f"users_local.{name}", user)
        for name, user in nested_values.entries("users_local", value).items()
    }
