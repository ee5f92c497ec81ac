"""The variables of the role directory, as SSSD needs them."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import ClusterError

LARGEST_PEM = 1 << 20
PEM_BLOCK = re.compile(r"-----BEGIN ([A-Z ]+)-----([A-Za-z0-9+/=\s]+)-----END \1-----")
# The proof of the directory would not see them, and some would switch the check of its certificate off.
OUR_KEYS = re.compile(
    r"ldap_(tls_(reqcert|cacert\w*)|id_use_start_tls|uri|backup_uri|search_base|default_\w+|auth_disable\w+)"
)


def pem(value: str, variable: str, kind: str = "CERTIFICATE") -> str:
    """Its blocks of that kind, from their text or from a file on the control machine."""
    if "-----BEGIN" not in value:
        path = Path(value).expanduser()
        if len(value) > 4096 or not path.is_file() or path.stat().st_size > LARGEST_PEM:
            raise ClusterError(f"{variable} is neither PEM nor the path of such a file on the control machine.")
        value = path.read_text(errors="replace")
    blocks = [(title, "".join(body.split())) for title, body in PEM_BLOCK.findall(value) if title.endswith(kind)]
    if not blocks:
        raise ClusterError(f"{variable} holds no {kind.lower()} in PEM.")
    return "".join(
        "\n".join([f"-----BEGIN {title}-----", *textwrap.wrap(body, 64), f"-----END {title}-----", ""])
        for title, body in blocks
    )


def sssd_keys(values: Mapping[Any, Any]) -> dict[str, str]:
    for key, value in values.items():
        if not re.fullmatch(r"[a-z][a-z0-9_]*", str(key)) or OUR_KEYS.fullmatch(key):
            raise ClusterError(
                f"directory_sssd_conf cannot set {key!r:.80}. Use the role's variable, or a key of SSSD's."
            )
        if not isinstance(value, (str, int)) or not str(value).isprintable():
            raise ClusterError(f"directory_sssd_conf: {key} needs one line of text, or a number.")
    return {key: str(value) for key, value in values.items()}
