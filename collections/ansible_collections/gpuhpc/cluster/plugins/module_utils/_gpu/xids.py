"""The fatal Xid events of this boot, from the kernel's log."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Collection, Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from .._base import file_set, locks
from .._base.errors import ClusterError

KERNEL_LOG = Path("/dev/kmsg")
# The kernel's buffer wraps, so events are kept here. A reboot resets the GPUs, and empties this too.
SEEN = Path("/run/gpuhpc/xids.json")
# From the start of a record, because further on the driver quotes a program's name, which a user chooses.
EVENT = re.compile(
    r"^\d+,(\d+),[^;\n]*;(?:NVRM: |nvidia-nvswitch\d+: (S))Xid \((?:PCI:)?([0-9A-Fa-f:.]+)[^)\n]*\): (\d+),(.*)",
    re.MULTILINE,
)
# These codes count only where the line says so. Each pattern is longer than a program's name can be.
FATAL_ONLY_IF = {
    **dict.fromkeys(range(144, 151), r"\sFatal\s+XC\d+\s+i\d+\s+Link\s"),
    154: r"GPU recovery action changed from .* to 0x0*[1-9a-fA-F]",
}
SWITCH = "NVSwitch "
# As in the health role.
FATAL_BY_DEFAULT = (46, 48, 62, 64, 74, 79, 95, 110, 119, 120, 136, 140, 143, *FATAL_ONLY_IF, 155, 156, 158)
MEANINGS = {
    **{48: "double-bit ECC error", 64: "failed row remapping", 74: "NVLink error", 79: "fallen off the bus"},
    **{95: "uncontained ECC error", 119: "GSP timeout", 120: "GSP error", 140: "unrecovered ECC error"},
    **dict.fromkeys(range(144, 151), "fatal NVLink error"),
    154: "the driver asks for a reset or a reboot",
}


def records(path: Path) -> Iterator[bytes]:
    """The records of the kernel's log, of which a container has none."""
    if not path.exists():
        return
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        while True:
            try:
                record = os.read(descriptor, 1 << 16)
            except BrokenPipeError:
                # The kernel overwrote a record meanwhile.
                continue
            except BlockingIOError:
                return
            if not record:
                return
            yield record
    finally:
        os.close(descriptor)


def since_boot(is_cleared: bool = False, remember: bool = True) -> dict[str, list[int]]:
    """The codes by PCI address."""
    with locks.holding(SEEN.with_suffix(".lock")) if remember else nullcontext():
        return read_on(is_cleared, remember)


def read_on(is_cleared: bool, remember: bool) -> dict[str, list[int]]:
    stored = file_set.read(SEEN)
    seen: dict[str, Any] = json.loads(stored) if stored else {"last": -1, "events": {}}
    for number, is_switch, address, code, text in EVENT.findall(b"".join(records(KERNEL_LOG)).decode(errors="replace")):
        if int(number) > seen["last"]:
            seen["last"] = int(number)
            if re.search("^ Fatal," if is_switch else FATAL_ONLY_IF.get(int(code), ""), text):
                device = SWITCH + address if is_switch else address
                seen["events"][device] = sorted({*seen["events"].get(device, []), int(code)})
    if is_cleared:
        seen["events"] = {}
    if remember and seen["last"] >= 0 and json.dumps(seen) != stored:
        # Users can fill /run. The log itself still has the events.
        with suppress(ClusterError):
            file_set.write_together({SEEN: json.dumps(seen)})
    return dict(seen["events"])


def describe(device: str, code: int) -> str:
    if device.startswith(SWITCH):
        return f"fatal SXid {code} on the NVSwitch at {device.removeprefix(SWITCH)}"
    return f"Xid {code} on the GPU at {device}" + (f" ({MEANINGS[code]})" if code in MEANINGS else "")


def fatal_events(fatal: Collection[int], remember: bool) -> list[tuple[str, int]]:
    return [
        (device, code)
        for device, codes in since_boot(remember=remember).items()
        for code in codes
        if code in fatal or device.startswith(SWITCH)
    ]


def faults(fatal: Collection[int], remember: bool) -> list[str]:
    return [describe(device, code) for device, code in fatal_events(fatal, remember)]
