"""Each GPU's faults and repairs, by its UUID. They lie beside the records, so they outlast a node and are backed up."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from .._base import file_set
from .._base.errors import ClusterError
from .._base.formats import Content, Format
from .._base.records import RecordStore
from .._health.faults import FATAL, texts
from .incidents import Incident

FOLDER = RecordStore().folder / "gpus"
FORMAT = Format(
    "GPU's history", ("gpu", "incidents", "is_retired", "reinstated"), "Restore it from a backup, or delete it."
)
UUID = re.compile(r"GPU-[0-9a-f-]{1,64}")
MOST_FAILURES, WEEK_SECONDS = 3, 7 * 24 * 3600


def path(uuid: str) -> Path:
    return FOLDER / f"{uuid}.json"


def read_all() -> dict[str, Content]:
    return {each.stem: FORMAT.read(each) for each in sorted(FOLDER.glob("GPU-*.json"))}


def write(uuid: str, history: Content) -> None:
    if (text := FORMAT.serialize(history)) != file_set.read(path(uuid)):
        file_set.write_together({path(uuid): text})


def recent_failures(history: Content, now: float) -> int:
    start = max(now - WEEK_SECONDS, history["reinstated"])
    return sum(each["is_failure"] and each["began"] > start for each in history["incidents"].values())


def note(node: str, incident: Incident) -> None:
    """An incident counts once, however often it is told."""
    for uuid in filter(UUID.fullmatch, incident.gpus):
        new: Content = {"incidents": {}, "is_retired": False, "reinstated": 0}
        history = FORMAT.read(path(uuid)) if path(uuid).exists() else new
        own = [fault for fault in incident.faults if fault.gpu == uuid]
        history["gpu"] = incident.gpus[uuid]
        history["incidents"][f"{node} {incident.began}"] = {
            "began": incident.began,
            "node": node,
            "address": incident.gpus[uuid]["address"],
            "faults": texts(own),
            "is_failure": any(fault.severity == FATAL for fault in own),
            "tried": incident.tried,
            "problem": incident.problem,
        }
        if incident.may_repair and recent_failures(history, time.time()) >= MOST_FAILURES:
            history["is_retired"] = True
        write(uuid, history)


def retired() -> set[str]:
    return {uuid for uuid, history in read_all().items() if history["is_retired"]}


def matching(wanted: str) -> dict[str, Content]:
    """By a UUID, a serial number, or a node in which the GPU has failed."""
    found = {
        uuid: history
        for uuid, history in read_all().items()
        if wanted in ("", uuid, history["gpu"]["details"]["serial number"])
        or any(each["node"] == wanted for each in history["incidents"].values())
    }
    if wanted and not found:
        raise ClusterError(f"No fault of {wanted!r:.80} is on record here. Only the controller keeps such records.")
    return found


def reinstate(uuid: str) -> None:
    if not (history := matching(uuid).get(uuid)):
        raise ClusterError(f"Name the GPU by its UUID, which `gpuhpc-node gpu-history {uuid}` shows.")
    write(uuid, {**history, "is_retired": False, "reinstated": int(time.time())})


def lines_for_vendor(uuid: str, history: Mapping[str, Any]) -> Iterator[str]:
    gpu = history["gpu"]
    yield f"{gpu['name']}{', retired' if history['is_retired'] else ''}"
    for name, value in {"UUID": uuid, **gpu["details"]}.items():
        yield f"  {name}: {'not told by this GPU' if value is None else value}"
    for each in history["incidents"].values():
        moment = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(each["began"]))
        parts = [*each["faults"], *(f"then a {cure}" for cure in each["tried"]), *filter(None, [each["problem"]])]
        yield f"  {moment}, in {each['node']} at {each['address']}: {'; '.join(parts)}"


def report(wanted: str) -> str:
    blocks = ["\n".join(lines_for_vendor(uuid, history)) for uuid, history in matching(wanted).items()]
    advice = "For a return, add the file that `sudo nvidia-bug-report.sh` writes on the node."
    return "\n\n".join([*blocks, advice]) if blocks else "No GPU has had a fault."
