"""What every stored JSON format has: its own version, a way up from older ones, and advice for a damaged file."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import ClusterError

Content = dict[str, Any]


@dataclass(frozen=True)
class Format:
    # As a message names it, such as "record".
    noun: str
    fields: Collection[str]
    repair: str
    # The first turns version 1 into version 2. Adding one raises the version.
    upgrades: Sequence[Callable[[Content], Content]] = ()
    sorts_keys: bool = False

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1

    def serialize(self, content: Mapping[str, Any]) -> str:
        return json.dumps({**content, "format": self.version}, indent=2, sort_keys=self.sorts_keys) + "\n"

    def current(self, stored: Any, where: object) -> Content:
        """What was stored, in today's version and without its number."""
        version = stored.get("format", 1) if isinstance(stored, dict) else 1
        if version not in range(1, self.version + 1):
            raise ClusterError(
                f"The {self.noun} {where} has format {version!r:.20}. Use the newer collection that wrote it."
            )
        try:
            content = {key: value for key, value in stored.items() if key != "format"}
            for upgrade in self.upgrades[int(version) - 1 :]:
                content = upgrade(content)
            if content.keys() >= set(self.fields):
                return content
        except (AttributeError, KeyError):
            pass
        raise ClusterError(f"The {self.noun} {where} is incomplete. {self.repair}")

    def parse(self, text: str | bytes, where: object) -> Content:
        try:
            return self.current(json.loads(text), where)
        except ValueError as error:
            raise ClusterError(f"The {self.noun} {where} is unreadable ({error}). {self.repair}") from None

    def read(self, path: Path) -> Content:
        try:
            return self.parse(path.read_bytes(), path)
        except OSError as error:
            raise ClusterError(f"The {self.noun} {path} is unreadable ({error.strerror}). {self.repair}") from None
