"""Finds numbers that YAML did not read as they were typed: 1:00:00 is 3600 to it, and 030 is 24."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

# Ansible has no public way to tell where a value was written.
from ansible._internal._datatag._tags import Origin
from ansible.errors import AnsibleError

# Perhaps after an anchor.
NUMBER = re.compile(r"(?:&\S+\s+)?([-+]?[0-9][\w:.]*\w|[0-9])")
# No setting of ours is nested that deep.
DEEPEST = 8


def numbers(value: Any, where: str, depth: int = 0) -> Iterator[tuple[str, Any]]:
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        yield where, value
    elif isinstance(value, Mapping) and depth < DEEPEST:
        for key, item in value.items():
            yield from numbers(key, where, depth + 1)
            yield from numbers(item, f"{where}.{key}", depth + 1)
    elif isinstance(value, list) and depth < DEEPEST:
        for item in value:
            yield from numbers(item, where, depth + 1)


def is_misread(typed: str, value: float) -> bool:
    try:
        return float(typed) != value
    except ValueError:
        return ":" in typed


class Sources:
    def __init__(self, loader: Any) -> None:
        self.loader = loader
        self.lines: dict[str, list[str]] = {}

    def read(self, path: str) -> str:
        try:
            return str(self.loader.get_text_file_contents(path))
        except AnsibleError:
            # A filter's loader has no vault password.
            return ""

    def as_typed(self, value: Any) -> str | None:
        """The value's text in its YAML file. None for one from the command line, a template or an INI file."""
        origin = Origin.get_tag(value)
        if not (origin and origin.path and origin.line_num and origin.col_num):
            return None
        if origin.path not in self.lines:
            self.lines[origin.path] = self.read(origin.path).lstrip("\ufeff").splitlines()
        line = "".join(self.lines[origin.path][origin.line_num - 1 : origin.line_num])
        match = NUMBER.match(line, origin.col_num - 1)
        return match[1] if match else None

    def problems(self, name: str, value: Any, is_text: bool) -> Iterator[str]:
        for where, number in numbers(value, name):
            typed = self.as_typed(number)
            if typed and (typed != str(number) if is_text else is_misread(typed, number)):
                reading = "a number" if name.endswith(("_key", "_password")) else f"the number {number}, not {typed}"
                yield f"{where:.120}: YAML reads it as {reading}. To keep it as typed, quote it."
