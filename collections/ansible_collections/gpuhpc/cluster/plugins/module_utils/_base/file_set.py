"""Replaces several files together, and can put them back."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from .errors import ClusterError

MODE = 0o644


def write_together(contents: Mapping[Path, str | None]) -> None:
    """Writes every file aside before it renames any, so that a full disk replaces none. None removes a file."""
    staged = {path: path.with_name(f".{path.name}.new") for path, content in contents.items() if content is not None}
    try:
        for path, staged_path in staged.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with staged_path.open("w", encoding="utf-8") as file:
                file.write(contents[path] or "")
                file.flush()
                os.fsync(file.fileno())
            staged_path.chmod(MODE)
    except OSError as error:
        for staged_path in filter(Path.exists, staged.values()):
            staged_path.unlink()
        raise ClusterError(f"Cannot write {path}: {error.strerror}. No file was replaced.") from None
    for path in contents:
        if path in staged:
            staged[path].replace(path)
        else:
            path.unlink(missing_ok=True)


def read(path: Path) -> str | None:
    return path.read_bytes().decode(errors="replace") if path.exists() else None


class FileSet:
    def __init__(self, wanted: Mapping[Path, str | None]) -> None:
        current = {path: read(path) for path in wanted}
        self.after = {
            path: content
            for path, content in wanted.items()
            if content != current[path] or (content is not None and path.stat().st_mode & 0o7777 != MODE)
        }
        self.before = {path: current[path] for path in self.after}

    def install(self) -> None:
        write_together(self.after)

    def restore(self) -> None:
        write_together(self.before)

    def diff(self) -> list[dict[str, str]]:
        return [
            {
                "before_header": str(path),
                "after_header": str(path),
                "before": self.before[path] or "",
                "after": new or "",
            }
            for path, new in self.after.items()
        ]
