"""The module failover_proof: prove that both controllers mount one file system, which neither serves."""

from __future__ import annotations

import json
import re
import secrets
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

from .._base import file_set
from .._base.errors import ClusterError
from .._base.runner import run

OPTIONS: dict[str, Any] = {
    "folder": {"type": "path", "required": True},
    "step": {"type": "str", "required": True, "choices": ["ask", "answer", "hear"]},
    "question": {"type": "dict", "default": {}},
}
EXPORTS = Path("/var/lib/nfs/etab")
NOT_ONE = (
    "failover_folder ({}) is not one file system on both controllers: what one writes, the other does not see at "
    "once. A copy would lose jobs without a word. Mount the same storage on both."
)
SERVED = "failover_folder ({}) is served by a controller, and would be lost with it. Use storage of another machine."


def server_addresses(source: str) -> list[str]:
    """Of a mount's source, such as HOST:/PATH or //HOST/SHARE."""
    match = re.match(r"\[([^]]+)\]:/|([\w.-]+):/|//([\w.-]+)/", source)
    with suppress(OSError):
        return [str(each[4][0]) for each in socket.getaddrinfo(match[match.lastindex or 0], None)] if match else []
    return []


def own_addresses() -> list[str]:
    links = json.loads(run(["ip", "-json", "address"]))
    return [each["local"] for link in links for each in link["addr_info"] if each.get("scope") == "global"]


def is_exported(folder: Path) -> bool:
    exports = [Path(line.split()[0]) for line in (file_set.read(EXPORTS) or "").splitlines() if line.strip()]
    return any(folder.is_relative_to(export) for export in exports)


def describe(folder: Path) -> dict[str, list[str]]:
    """Refuses what this controller alone can tell."""
    if not folder.is_dir():
        raise ClusterError(
            f"failover_folder ({folder}) is no folder here. Mount the shared storage on both controllers."
        )
    mount = json.loads(run(["findmnt", "--json", "--output=TARGET,SOURCE", f"--target={folder}"]))["filesystems"][-1]
    servers = server_addresses(mount["source"])
    if is_exported(folder.resolve()) or any(each.startswith("127.") or each == "::1" for each in servers):
        raise ClusterError(SERVED.format(folder))
    if mount["target"] == "/":
        raise ClusterError(f"failover_folder ({folder}) is on this host's own disk. Mount the shared storage there.")
    status = folder.stat()
    if status.st_uid or status.st_mode & 0o022 or not status.st_mode & 0o001:
        raise ClusterError(f"failover_folder ({folder}) will hold the jobs and keys. Give it to root, with mode 755.")
    return {"servers": servers, "addresses": own_addresses()}


def write(path: Path) -> None:
    try:
        path.write_text(path.name)
        is_roots = path.stat().st_uid == 0
    except OSError:
        is_roots = False
    if not is_roots:
        raise ClusterError(f"root cannot own files in {path.parent}. Export it writable, with no_root_squash.")


def apply(module: Any) -> dict[str, Any]:
    folder, step, question = Path(module.params["folder"]), module.params["step"], module.params["question"]
    if step == "ask":
        # A new name, of which no cache can know.
        question = {"name": f".gpuhpc-proof-{secrets.token_hex(8)}", **describe(folder)}
        write(folder / question["name"])
        return {"changed": False, "question": question}
    asked, answered = folder / question["name"], folder / f"{question['name']}-answer"
    if step == "hear":
        is_heard = answered.exists()
        for path in (asked, answered):
            path.unlink(missing_ok=True)
        return {"changed": False, "refusal": "" if is_heard else NOT_ONE.format(folder)}
    own = describe(folder)
    if {*own["servers"], *question["servers"]} & {*own["addresses"], *question["addresses"]}:
        raise ClusterError(SERVED.format(folder))
    if file_set.read(asked) != asked.name:
        raise ClusterError(NOT_ONE.format(folder))
    write(answered)
    return {"changed": False}
