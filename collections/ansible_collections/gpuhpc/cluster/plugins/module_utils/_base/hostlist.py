"""Slurm's hostlist expressions, such as gpu[01-04,07]."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterable

from .errors import ClusterError

NAME = re.compile(r"[A-Za-z0-9_.-]{1,255}")
# Slurm reads a range's numbers into a C long, and refuses a range longer than this.
NUMBERED = re.compile(r"(.*?)(\d{1,9})")
LONGEST_RANGE = 65536
SPAN = re.compile(r"[0-9]{1,18}(-[0-9]{1,18})?")
MOST_NAMES = 1 << 20


def split(name: str) -> tuple[str, str]:
    match = NUMBERED.fullmatch(name)
    return (match[1], match[2]) if match and not match[1][-1:].isdigit() else (name, "")


def ordered(names: Iterable[str]) -> list[str]:
    """The names without repeats, in the order in which `fold` lists them."""
    return sorted(set(names), key=lambda name: ((parts := split(name))[0], len(parts[1]), parts[1]))


def ranges(numbers: list[str]) -> list[str]:
    runs: list[list[str]] = []
    for number in numbers:
        # Slurm pads every number of a range to the width of the first.
        if runs and len(runs[-1]) < LONGEST_RANGE and number == str(int(runs[-1][-1]) + 1).zfill(len(runs[-1][0])):
            runs[-1].append(number)
        else:
            runs.append([number])
    return [run[0] if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs]


def fold(names: Iterable[str]) -> str:
    names = list(names)
    for name in names:
        if not isinstance(name, str) or not NAME.fullmatch(name):
            raise ClusterError(f"{name!r:.80} is not a host name. Use letters, digits, '.', '-' and '_'.")
    expressions = []
    parts = map(split, ordered(names))
    for (prefix, _is_numbered), group in itertools.groupby(parts, key=lambda part: (part[0], bool(part[1]))):
        numbers = [number for _prefix, number in group]
        expressions.append(prefix + numbers[0] if len(numbers) == 1 else f"{prefix}[{','.join(ranges(numbers))}]")
    return ",".join(expressions)


def numbers_in(spans: str) -> list[str]:
    numbers: list[str] = []
    for span in spans.split(","):
        low, _dash, high = span.partition("-")
        if not SPAN.fullmatch(span) or not 0 <= int(high or low) - int(low) < LONGEST_RANGE:
            raise ClusterError(f"[{spans:.80}] is no range of Slurm's. Write it like gpu[01-04,07].")
        numbers += [f"{number:0{len(low)}}" for number in range(int(low), int(high or low) + 1)]
        if len(numbers) > MOST_NAMES:
            raise ClusterError(f"[{spans:.80}] stands for over {MOST_NAMES} names. Shorten it.")
    return numbers


def expand(expression: str) -> list[str]:
    names: list[str] = []
    for term in re.findall(r"(?:[^,\s\[]|\[[^]]*\]?)+", expression):
        parts = re.split(r"\[([^][]*)\]", term)
        if re.search(r"[][]", "".join(parts[::2])):
            raise ClusterError(f"{term!r:.80} has a stray bracket. Write it like gpu[01-04,07].")
        choices = [numbers_in(part) if index % 2 else [part] for index, part in enumerate(parts)]
        if len(names) + math.prod(map(len, choices)) > MOST_NAMES:
            raise ClusterError(f"{term!r:.80} stands for over {MOST_NAMES} names. Shorten it.")
        names += map("".join, itertools.product(*choices))
    return names
