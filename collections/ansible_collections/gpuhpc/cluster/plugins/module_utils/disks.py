"""Finds the ephemeral file system and decides how to mount it. Never writes to a disk."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from .errors import ClusterError
from .runner import attempt

EPHEMERAL_LABEL = "ephemeral0"
STABLE_NAME = re.compile(r"(LABEL=|UUID=|/dev/disk/(by-id|by-label|by-uuid|by-partuuid|azure|cloud)/|/dev/mapper/)\S+")
MOUNTABLE = ("ext2", "ext3", "ext4", "xfs", "btrfs", "vfat")


@dataclass(frozen=True)
class Device:
    path: str
    kind: str = ""
    label: str = ""
    uuid: str = ""
    mounted_at: tuple[str, ...] = ()


def check_name(name: str) -> None:
    if name and not STABLE_NAME.fullmatch(name):
        raise ClusterError(
            f"ephemeral_disk_device is {name!r}, and names such as /dev/sdb swap at boot. "
            "Use /dev/disk/by-id/..., LABEL=... or UUID=...; `lsblk --fs` shows them."
        )


def probe(path: Path) -> Device:
    tags = attempt(["blkid", "--probe", "--output=export", str(path)]).stdout.splitlines()
    fields = dict(tag.split("=", 1) for tag in tags)
    mounts = attempt(["findmnt", "--list", "--noheadings", "--output=TARGET", f"--source={path}"]).stdout.splitlines()
    return Device(str(path), fields.get("TYPE", ""), fields.get("LABEL", ""), fields.get("UUID", ""), tuple(mounts))


def scan() -> list[Device]:
    names = [line.split()[-1] for line in Path("/proc/partitions").read_text().splitlines()[2:]]
    return [probe(path) for name in names if (path := Path("/dev", name)).exists()]


def select(devices: list[Device], name: str) -> Device | None:
    check_name(name)
    if name.startswith("/"):
        matches = [device for device in devices if Path(device.path) == Path(name).resolve()]
    elif name:
        matches = [device for device in devices if name in (f"LABEL={device.label}", f"UUID={device.uuid}")]
    else:
        matches = [device for device in devices if device.label.lower() == EPHEMERAL_LABEL]
    if len(matches) > 1:
        paths = " and ".join(device.path for device in matches)
        raise ClusterError(f"{paths} both fit. Name one in ephemeral_disk_device, by /dev/disk/by-id/... or UUID=....")
    if name and not matches:
        raise ClusterError(f"No disk is {name}. Correct ephemeral_disk_device; `lsblk --fs` shows the disks.")
    if matches and matches[0].kind not in MOUNTABLE:
        raise ClusterError(
            f"{matches[0].path} holds {matches[0].kind or 'no file system'}, and this role formats nothing. "
            "Name a partition or volume that has a file system, or make one with mkfs."
        )
    return matches[0] if matches else None


def fstab_line(device: Device, name: str, mount_point: Path, fstab: str) -> str:
    """Raises if mounting would hide files or fight another owner of the mount point."""
    # By label where we can: the provider makes a new file system, with a new UUID, after a stop.
    source = name or f"LABEL={device.label}"
    line = f"{source} {mount_point} auto defaults,nofail,x-systemd.device-timeout=10s,comment=gpuhpc 0 0"
    other = "Set ephemeral_disk_mount_point to another folder."
    entries = [entry for entry in fstab.splitlines() if not entry.lstrip().startswith("#")]
    if any(entry.split()[1:2] == [str(mount_point)] and "comment=gpuhpc" not in entry for entry in entries):
        raise ClusterError(f"/etc/fstab already mounts something else on {mount_point}. {other}")
    if not device.mounted_at and (mount_point.is_mount() or any(mount_point.glob("*"))):
        raise ClusterError(f"Mounting {device.path} would hide what is in {mount_point}. {other}")
    return line


def plan(name: str, mount_point: Path) -> dict[str, str | None]:
    device = select(scan(), name)
    if device is None:
        return {"device": None, "mounted_at": None, "fstab_line": None}
    fstab = Path("/etc/fstab").read_text() if Path("/etc/fstab").exists() else ""
    is_ours = not device.mounted_at or (str(mount_point) in device.mounted_at and "comment=gpuhpc" in fstab)
    return {
        "device": device.path,
        "mounted_at": next(iter(device.mounted_at), None),
        "fstab_line": fstab_line(device, name, mount_point, fstab) if is_ours else None,
    }
