"""The module apt_components: adds components to the distribution's own sources."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from .._base.file_set import FileSet

# Editing these keeps the site's mirror and its keys.
SOURCES = ("sources.list", "debian.sources", "ubuntu.sources")
FOLDERS = ("/etc/apt", "/etc/apt/sources.list.d")
OPTIONS: dict[str, Any] = {
    "codename": {"type": "str", "required": True},
    "components": {"type": "list", "elements": "str", "required": True},
}


def with_components(text: str, codename: str, components: list[str]) -> str:
    for name in components:
        main = rf"^((?:deb .* {re.escape(codename)}(?:-\w+)?|Components:) +main)(?= |$)"
        text = re.sub(rf"{main}(?!.* {re.escape(name)}(?: |$))", rf"\1 {name}", text, flags=re.MULTILINE)
    return text


def apply(module: Any) -> dict[str, Any]:
    paths = filter(Path.is_file, (Path(folder, name) for folder in FOLDERS for name in SOURCES))
    before = {path: path.read_text(errors="surrogateescape") for path in paths}
    after = {path: with_components(text, **module.params) for path, text in before.items()}
    edited = {path: text for path, text in after.items() if text != before[path]}
    diff = FileSet(edited).diff()
    for path, text in [] if module.check_mode else edited.items():
        staged = Path(module.tmpdir, path.name)
        staged.write_text(text, errors="surrogateescape")
        module.atomic_move(str(staged), str(path.resolve()))
    return {"changed": bool(edited), "diff": diff}
