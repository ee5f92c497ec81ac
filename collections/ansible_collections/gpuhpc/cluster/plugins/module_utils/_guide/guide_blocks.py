"""The parts that a guide is made of. All their text is plain, and each format escapes it in its own way."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple, Union


class Heading(NamedTuple):
    text: str
    level: int = 2


class Paragraph(NamedTuple):
    text: str


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


class Command(NamedTuple):
    text: str


class Script(NamedTuple):
    """It is also written as a file, beside the guide."""

    name: str
    text: str


class GpuBox(NamedTuple):
    label: str
    slices: Sequence[str]


class GpuGroup(NamedTuple):
    is_linked: bool
    gpus: Sequence[GpuBox]


class Drawing(NamedTuple):
    groups: Sequence[GpuGroup]


class Diagram(NamedTuple):
    """Lines that keep their spacing."""

    text: str


Block = Union[Heading, Paragraph, Table, Command, Script, Drawing, Diagram]


def one_line(value: object) -> str:
    """The text on one line, without the control characters by which it could steer a terminal."""
    text = re.sub(r"\s+", " ", str(value))
    return "".join(each for each in text if unicodedata.category(each) not in ("Cc", "Cf", "Cs")).strip()
