"""The module signing_key: install a repository's signing key, by its fingerprint."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any

from .._base import downloads
from .._base.errors import ClusterError
from .._base.runner import attempt, run

OPTIONS: dict[str, Any] = {
    **{name: {"type": "str", "required": True} for name in ("url", "fingerprint")},
    "dest": {"type": "path", "required": True},
}


def apply(module: Any) -> dict[str, Any]:
    url, dest = module.params["url"], Path(module.params["dest"])
    fingerprint = module.params["fingerprint"].replace(" ", "")
    if dest.exists() or module.check_mode:
        return {"changed": not dest.exists()}
    with tempfile.TemporaryDirectory() as folder:
        gpg, exported = ["gpg", "--batch", "--no-autostart", f"--homedir={folder}"], Path(folder, "exported")
        attempt([*gpg, "--import", str(downloads.download(url, Path(folder, "keys")))])
        armor = [] if dest.suffix == ".gpg" else ["--armor"]
        run([*gpg, *armor, f"--output={exported}", "--export", f"0x{fingerprint}"])
        if not exported.exists() or not exported.stat().st_size:
            raise ClusterError(
                f"{url} lacks the key {fingerprint}. If the repository has a new key, confirm its fingerprint with "
                "its owner and put it in nvidia_repository_key."
            )
        dest.parent.mkdir(parents=True, exist_ok=True)
        module.atomic_move(str(exported), str(dest))
    dest.chmod(0o644)
    return {"changed": True}
