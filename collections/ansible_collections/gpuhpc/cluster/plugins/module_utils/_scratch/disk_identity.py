"""What shows that a disk is ephemeral, and the names by which an admin can say so."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .._base.errors import ClusterError
from .block_devices import Device

LABEL = "ephemeral0"
LABELS = (LABEL, "azureephmdsk")
EPHEMERAL_MODEL = re.compile(r"Amazon EC2 NVMe Instance Storage|Microsoft NVMe Direct Disk( v\d+)?|nvme_card\d*")
PERSISTENT_MODEL = re.compile(r"Amazon Elastic Block Store|MSFT NVMe Accelerator.*|nvme_card-pd|PersistentDisk")
EPHEMERAL_LINK = re.compile(
    r"/dev/disk/(azure/resource|cloud/azure_resource|azure/local/.+|by-id/google-local-(nvme-)?ssd-\d+)"
)
STABLE_NAME = re.compile(r"(LABEL=|UUID=|/dev/disk/(by-id|by-label|by-uuid|by-partuuid|azure|cloud)/|/dev/mapper/).+")


def clean_names(typed: Iterable[str]) -> list[str]:
    # fstab and blkid put values in quotes.
    names = [name.replace('"', "").strip() for name in typed if name.strip()]
    for name in names:
        if not STABLE_NAME.fullmatch(name):
            raise ClusterError(
                f"ephemeral_disk_device has {name!r:.200}, and names such as /dev/sdb swap at boot. "
                "Use /dev/disk/by-id/..., LABEL=... or UUID=...; `lsblk --fs` shows them."
            )
    return names


def answers_to(device: Device, name: str) -> bool:
    return name in (*device.links, f"LABEL={device.label}", f"UUID={device.uuid}")


def model_family(disk: Device) -> str:
    """The model, less the number that Google gives each of its local SSDs."""
    return re.sub(r"^(nvme_card)\d+$", r"\1", disk.model)


def is_persistent(disk: Device) -> bool:
    return bool(PERSISTENT_MODEL.fullmatch(disk.model))


def is_ephemeral_hardware(disk: Device) -> bool:
    by_link = any(EPHEMERAL_LINK.fullmatch(link) for link in disk.links)
    return not is_persistent(disk) and (by_link or bool(EPHEMERAL_MODEL.fullmatch(disk.model)))


def has_ephemeral_label(device: Device) -> bool:
    return device.label.lower() in LABELS


def is_azure_resource_disk(disk: Device) -> bool:
    return any(link.endswith(("/azure/resource", "/azure_resource")) for link in disk.links)


def stable_name(device: Device) -> str | None:
    by_id = sorted((link for link in device.links if link.startswith("/dev/disk/by-id/")), key=len)
    return next(iter(by_id), f"UUID={device.uuid}" if device.uuid else None)


def evidence(disk: Device, volume: Device) -> str:
    facts = [
        f"{volume.size / 1e9:.1f} GB",
        f"model {disk.model!r}" if disk.model else "no model",
        volume.content or "blank",
        f"label {volume.label!r}" if volume.label else "no label",
        *(f"mounted on {folder}" for folder in volume.mounted_at[:1]),
    ]
    return f"{volume.path} ({', '.join(facts)})"
