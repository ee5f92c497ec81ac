"""What a node tells the controller of its faults and their cure.

It travels at the end of the node's Comment in Slurm, so it needs no port, and only root can write it.
"""

from __future__ import annotations

import base64
import re
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .._base import file_set
from .._base.errors import ClusterError
from .._base.formats import Format
from .._base.runner import run
from .._health.faults import Fault

PATH = Path("/var/lib/gpuhpc/incident.json")
FOUND, RESETTING, REBOOTING, CHECKING, CURED, INCURABLE = (
    "found",
    "resetting",
    "rebooting",
    "checking",
    "cured",
    "incurable",
)
MARK = re.compile(r" ?gpuhpc-incident=(\S*)")


@dataclass
class Incident:
    # It also tells one incident of a node from the next.
    began: int
    stage: str = FOUND
    # All that it has had.
    faults: list[Fault] = field(default_factory=list)
    # What is known of the GPUs that those name, by UUID.
    gpus: dict[str, Any] = field(default_factory=dict)
    # What the node would do now, if it may repair itself.
    cure: str = ""
    may_repair: bool = False
    may_requeue: bool = False
    tried: list[str] = field(default_factory=list)
    # A reset has stopped them.
    stopped_units: list[str] = field(default_factory=list)
    checking_since: int = 0
    problem: str = ""

    def serialize(self) -> str:
        return FORMAT.serialize(asdict(self))


FORMAT = Format("incident", tuple(asdict(Incident(0))), "Delete it; the health check finds the faults again.")


def parse(text: str | bytes) -> Incident:
    stored = FORMAT.parse(text, PATH)
    values = {name: stored[name] for name in FORMAT.fields}
    return Incident(**{**values, "faults": [Fault(*each) for each in stored["faults"]]})


def read() -> Incident | None:
    return parse(text) if (text := file_set.read(PATH)) else None


def store(incident: Incident | None) -> None:
    if (text := incident.serialize() if incident else None) != file_set.read(PATH):
        file_set.write_together({PATH: text})


def from_comment(comment: str) -> Incident | None:
    with suppress(ClusterError, ValueError, TypeError, zlib.error):
        if match := MARK.search(comment):
            return parse(zlib.decompress(base64.urlsafe_b64decode(match[1])))
    return None


def in_comment(comment: str, incident: Incident | None) -> str:
    """An admin's own words stay."""
    packed = incident and base64.urlsafe_b64encode(zlib.compress(incident.serialize().encode())).decode()
    return (MARK.sub("", comment) + (f" gpuhpc-incident={packed}" if packed else "")).strip()


def publish(name: str, comment: str, incident: Incident | None) -> None:
    if (wanted := in_comment(comment, incident)) != comment:
        run(["scontrol", "update", f"NodeName={name}", f"Comment={wanted}"])
