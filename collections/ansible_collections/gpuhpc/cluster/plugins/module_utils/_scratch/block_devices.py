"""Reads the host's disks, and what is stacked on them. Never writes to one."""

from __future__ import annotations

import json
import shlex
import tempfile
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._base.runner import attempt, run

BLKID_FOUND_NOTHING = 2


@dataclass(frozen=True)
class Device:
    path: str
    # lsblk's word: disk, part, lvm, raid0...
    kind: str = "disk"
    size: int = 0
    model: str = ""
    links: tuple[str, ...] = ()
    # A file system, a partition table or a member's mark. Empty if there is none.
    content: str = ""
    label: str = ""
    uuid: str = ""
    mounted_at: tuple[str, ...] = ()
    children: tuple[Device, ...] = ()


def signature(path: str) -> dict[str, str]:
    """What blkid finds on the disk itself, because udev's notes may be stale."""
    probe = attempt(["blkid", "--probe", "--output=export", path], timeout=30)
    if probe.status == BLKID_FOUND_NOTHING and not probe.stderr:
        return {}
    if not probe.ok:
        return {"content": "something that blkid cannot make out"}
    tags = dict(tag.split("=", 1) for tag in shlex.split(probe.stdout))
    table = f"a {tags['PTTYPE']} partition table" if "PTTYPE" in tags else ""
    return {"content": tags.get("TYPE", table), "label": tags.get("LABEL", ""), "uuid": tags.get("UUID", "")}


def links_by_target() -> dict[str, list[str]]:
    links = defaultdict(list)
    for link in sorted([*Path("/dev/disk").rglob("*"), *Path("/dev/mapper").glob("*")]):
        if link.is_symlink():
            links[str(link.resolve())].append(str(link))
    return links


def describe(row: Mapping[str, Any], links: Mapping[str, list[str]]) -> Device:
    path = row["kname"]
    model = Path("/sys/class/block", Path(path).name, "device/model")
    # A mount of the whole file system comes before those of folders in it.
    mounts = sorted(
        zip(row["mountpoints"], row["fsroots"] + [None] * len(row["mountpoints"])), key=lambda m: m[1] != "/"
    )
    found = signature(path)
    return Device(
        path=path,
        kind=row["type"],
        size=int(row["size"]),
        model=model.read_text(errors="replace").strip() if model.exists() else "",
        links=tuple(links.get(path, ())),
        content=found.get("content", ""),
        label=found.get("label", ""),
        uuid=found.get("uuid", ""),
        mounted_at=tuple(target for target, _folder in mounts if target),
        children=tuple(describe(child, links) for child in row.get("children", ())),
    )


def scan() -> list[Device]:
    columns = "NAME,KNAME,TYPE,SIZE,RO,MOUNTPOINTS,FSROOTS"
    rows = json.loads(run(["lsblk", "--json", "--bytes", "--paths", f"--output={columns}"]))["blockdevices"]
    links = links_by_target()
    usable = (row for row in rows if int(row["size"]) and not row["ro"] and row["type"] != "rom")
    return [describe(row, links) for row in usable if Path(row["kname"]).exists()]


def top_level_names(device: Device) -> set[str] | None:
    """The names at the top of its file system, or None if it does not mount read-only."""
    folder = Path(tempfile.mkdtemp(dir="/run"))
    try:
        if not attempt(["mount", "--read-only", device.path, str(folder)]).ok:
            return None
        try:
            return {path.name for path in folder.iterdir()}
        finally:
            run(["umount", str(folder)])
    finally:
        folder.rmdir()
