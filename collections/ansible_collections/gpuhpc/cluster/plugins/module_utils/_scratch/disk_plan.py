"""Decides which disks become scratch, and how. Pure: it sees the disks only as block_devices describes them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from . import disk_identity as identity
from .block_devices import Device

ARRAY_NAME = "gpuhpc-scratch"
RAID_MEMBER = "linux_raid_member"
USABLE = ("ext2", "ext3", "ext4", "xfs")
# Providers deliver these. They have no owners, so they cannot keep jobs apart.
DELIVERED = ("ntfs", "vfat")
PLACEHOLDERS = {"dataloss_warning_readme.txt", "system volume information"}
SYSTEM_FOLDER = re.compile(r"/|/(boot|etc|usr|var/lib)(/.*)?|/(home|opt|var)")
# Of two choices of one size, the later wins.
ACTIONS = ("format", "assemble", "mount", "adopt")

# A disk, and each layer on it up to one that has none.
Stack = tuple[Device, ...]


@dataclass(frozen=True)
class Volume:
    """The top layer of a disk. LVM and RAID put one on several disks."""

    device: Device
    stacks: tuple[Stack, ...]

    @property
    def disks(self) -> list[Device]:
        return [stack[0] for stack in self.stacks]

    def __str__(self) -> str:
        return identity.evidence(self.disks[0], self.device)


@dataclass
class Plan:
    # One of ACTIONS, or none.
    action: str = "none"
    volumes: list[Volume] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)

    @property
    def paths(self) -> list[str]:
        return [volume.device.path for volume in self.volumes]


def stacks(device: Device, below: Stack = ()) -> Iterator[Stack]:
    if not device.children:
        yield (*below, device)
    for child in device.children:
        yield from stacks(child, (*below, device))


def volumes(disks: Sequence[Device]) -> list[Volume]:
    by_top = defaultdict(list)
    for disk in disks:
        for stack in stacks(disk):
            by_top[stack[-1].path].append(stack)
    return [Volume(group[0][-1], tuple(group)) for group in by_top.values()]


def holds_system(disk: Device) -> bool:
    return any(SYSTEM_FOLDER.fullmatch(folder) for stack in stacks(disk) for folder in stack[-1].mounted_at)


def is_our_member(device: Device) -> bool:
    return device.content == RAID_MEMBER and device.label.rpartition(":")[2] == ARRAY_NAME


@dataclass(frozen=True)
class Planner:
    disks: Sequence[Device]
    # With names, no other disk is considered.
    names: Sequence[str]
    mount_point: str
    list_files: Callable[[Device], set[str] | None]
    waagent_formats: bool = False

    def is_named(self, device: Device) -> bool:
        return any(identity.answers_to(device, name) for name in self.names)

    def is_offered(self, stack: Stack) -> bool:
        if self.names:
            return any(map(self.is_named, stack))
        is_labelled = identity.has_ephemeral_label(stack[-1]) and not identity.is_persistent(stack[0])
        return (is_labelled or identity.is_ephemeral_hardware(stack[0])) and not holds_system(stack[0])

    def candidates(self) -> list[Volume]:
        return [volume for volume in volumes(self.disks) if any(map(self.is_offered, volume.stacks))]

    def treatment(self, volume: Volume) -> str:
        """What to do with a volume: one of ACTIONS, or else the reason to leave it alone."""
        device = volume.device
        if not all(map(self.is_offered, volume.stacks)):
            return "it reaches onto a disk that is neither ephemeral nor named"
        if any(map(SYSTEM_FOLDER.fullmatch, device.mounted_at)):
            return "the system uses it"
        if device.mounted_at:
            return "adopt" if device.content in USABLE else "it is in use, and scratch needs ext4 or XFS"
        if self.waagent_formats and any(map(identity.is_azure_resource_disk, volume.disks)):
            return "waagent is set to format it, and has yet to mount it"
        if device.content in USABLE:
            return "mount"
        if is_our_member(device):
            return "assemble"
        if device.content in DELIVERED:
            files = self.list_files(device)
            if files is not None and {name.lower() for name in files} <= PLACEHOLDERS:
                return "format"
            return "it cannot be read" if files is None else "it holds files, and scratch needs ext4 or XFS"
        if device.content:
            return "it is neither blank nor ext4 or XFS"
        is_our_array = all(len(stack) > 1 and is_our_member(stack[-2]) for stack in volume.stacks)
        if device in volume.disks or self.is_named(device) or is_our_array:
            return "format"
        return "someone made it, and may be using it without a file system"

    def team(self, action: str, volume: Volume) -> object:
        """The key that volumes of one array share.

        A slow disk would hold back fast ones, so models do not mix.
        """
        disk = volume.disks[0]
        if action == "assemble":
            return volume.device.uuid
        if action == "format" and (self.names or identity.is_ephemeral_hardware(disk)):
            return "" if self.names else identity.model_family(disk)
        return volume.device.path

    def rank(self, plan: Plan) -> tuple[bool, int, int, str]:
        """What is in use stays. The last part keeps the choice the same in any order of the disks."""
        devices = [volume.device for volume in plan.volumes]
        size = sum(device.size for device in devices)
        return self.mount_point in devices[0].mounted_at, size, ACTIONS.index(plan.action), devices[0].uuid

    def is_scratch_beside(self, plan: Plan, blank: Plan) -> bool:
        volume, family = plan.volumes[0], identity.model_family(blank.volumes[0].disks[0])
        is_scratch = plan.action == "mount" or self.mount_point in volume.device.mounted_at
        is_alike = not self.names and bool(family) and identity.model_family(volume.disks[0]) == family
        return is_scratch and is_alike and volume.device.label == identity.LABEL

    def hints(self) -> Iterator[str]:
        """Advice for each volume that the admin may have meant."""
        for volume in volumes(self.disks):
            device, name = volume.device, identity.stable_name(volume.device)
            is_free = not device.mounted_at or device.mounted_at[0] in ("/mnt", "/mnt/resource", self.mount_point)
            is_excluded = any(identity.is_persistent(disk) or holds_system(disk) for disk in volume.disks)
            if is_free and not is_excluded and device.content in (*USABLE, ""):
                fix = f"`ephemeral_disk_device: {name}`" if name else f"a file system labelled {identity.LABEL}"
                yield f"{volume} is left untouched: nothing shows that it is ephemeral. To use it, give the host {fix}."

    def name_problems(self) -> Iterator[str]:
        devices = {device.path: device for disk in self.disks for stack in stacks(disk) for device in stack}
        for name in self.names:
            paths = [path for path, device in devices.items() if identity.answers_to(device, name)]
            if not paths:
                yield f"No disk is {name}. Correct ephemeral_disk_device; `lsblk --fs` shows the disks."
            elif len(paths) > 1:
                yield f"{' and '.join(paths)} both fit {name}. Name one by /dev/disk/by-id/...."

    def decide(self) -> Plan:
        if problems := list(self.name_problems()):
            return Plan(refusals=problems)
        candidates = self.candidates()
        if not candidates:
            return Plan(refusals=list(self.hints()))
        teams: dict[object, Plan] = {}
        refused = {}
        for volume in candidates:
            if (action := self.treatment(volume)) in ACTIONS:
                teams.setdefault((action, self.team(action, volume)), Plan(action)).volumes.append(volume)
            else:
                refused[volume] = f"{volume} is left untouched: {action}. If it is to be scratch, empty it with wipefs."
        plan = max(teams.values(), key=self.rank, default=Plan())
        # Scratch on one of several like disks may hold data, which an array of the others would put out of sight.
        if plan.action == "format":
            plan = next((each for each in teams.values() if self.is_scratch_beside(each, plan)), plan)
        used = {disk.path for volume in plan.volumes for disk in volume.disks}
        unused = [volume for volume in candidates if used.isdisjoint(disk.path for disk in volume.disks)]
        plan.refusals = [refused[volume] for volume in unused if volume in refused]
        plan.refusals += [
            f"{', '.join(blank.paths)} stay blank, because scratch is on a disk like them. To stripe them all, unmount "
            "it and empty it with wipefs."
            for blank in teams.values()
            if blank.action == "format" and self.is_scratch_beside(plan, blank)
        ]
        if self.names and unused:
            mixed = f"The named disks must all be blank, or hold one file system: {'; '.join(map(str, candidates))}."
            return Plan(refusals=plan.refusals or [mixed])
        if plan.action == "format" and (members := [str(v) for v in candidates if v.device.content == RAID_MEMBER]):
            return Plan(
                refusals=[f"Nothing is formatted beside a stopped array: {'; '.join(members)}. Start or wipe it."]
            )
        return plan
