"""Finds the recorded network ports that are down, slow, flapping or counting errors."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from .._base import file_set, locks
from .._base.errors import ClusterError
from .._base.record_types import Port
from .._fabric import adapters, node_ports
from .._slurm_conf import cabling
from . import lasting
from .faults import Fault

WINDOW_SECONDS = 3600
MOST_DOWNS = 2
# InfiniBand allows one bit in 10^12 to be wrong, which its tools take for 120 errors an hour.
MOST_ERRORS = 120
# Far longer than a subnet manager takes to restart or to hand over.
UNMANAGED_SECONDS = 900
# The time, and the counts of downs and of errors.
Sample = Sequence[float]


def recent_samples(counts: Mapping[str, tuple[int, int]], remember: bool) -> dict[str, list[Sample]]:
    path, now = lasting.FOLDER / "port-counters.json", time.monotonic()
    with locks.holding(path.with_suffix(".lock")) if remember else nullcontext():
        before = json.loads(file_set.read(path) or "{}")
        samples = {
            name: [*(each for each in before.get(name, []) if now - each[0] <= WINDOW_SECONDS), (now, *own)]
            for name, own in counts.items()
        }
        if remember:
            with suppress(ClusterError):
                file_set.write_together({path: json.dumps(samples)})
    return samples


def rise(samples: Sequence[Sample], column: int) -> float:
    """A subnet manager may reset the counters at any time."""
    return sum(max(new[column] - old[column], 0) for old, new in zip(samples, samples[1:]))


def troubles(port: Port, look: adapters.Look | None, samples: Sequence[Sample], is_unmanaged: bool) -> Iterator[str]:
    if look is None:
        yield "is missing"
    elif not look.has_link:
        yield "is down"
    elif is_unmanaged:
        yield "has no subnet manager"
    elif look.is_active and look.port["gbps"] < port["gbps"]:
        yield f"runs at {look.port['gbps']} of {port['gbps']} Gb/s"
    if rise(samples, 1) > MOST_DOWNS:
        yield "is flapping"
    if rise(samples, 2) > MOST_ERRORS:
        yield "counts errors"


def faults(on_record: Sequence[Port], remember: bool, sys: Path = adapters.SYS) -> list[Fault]:
    if not (pairs := list(node_ports.paired(on_record, sys))):
        return []
    looks = {cabling.title(port): look for port, look in pairs if look}
    samples = recent_samples({name: adapters.counts(look) for name, look in looks.items()}, remember)
    waiting = [name for name, look in looks.items() if look.has_link and not look.is_active]
    unmanaged = lasting.among("unmanaged", waiting, UNMANAGED_SECONDS, remember)
    return [
        Fault("ports", f"{cabling.with_place(port)} {trouble}")
        for port, look in pairs
        for trouble in troubles(port, look, samples.get(cabling.title(port), []), cabling.title(port) in unmanaged)
    ]
