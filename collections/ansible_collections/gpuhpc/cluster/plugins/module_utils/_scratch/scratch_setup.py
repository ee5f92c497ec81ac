"""Carries out a disk plan. Ansible and the boot unit both come here."""

from __future__ import annotations

import re
import stat
from dataclasses import dataclass, field
from pathlib import Path

from .._base import file_set, locks
from .._base.errors import ClusterError
from .._base.runner import attempt, is_installed, run
from . import block_devices, disk_identity, scratch
from .disk_plan import ARRAY_NAME, Plan, Planner
from .scratch import Settings

ARRAY = f"/dev/md/{ARRAY_NAME}"
LOCK = Path("/run/gpuhpc-scratch.lock")
FORMAT_SECONDS = 900


@dataclass
class Outcome:
    has_scratch: bool = False
    steps: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)


def look(settings: Settings) -> Planner:
    attempt(["udevadm", "settle", "--timeout=30"])
    waagent = file_set.read(Path("/etc/waagent.conf")) or ""
    formats = bool(re.search(r"^\s*ResourceDisk\.Format\s*=\s*y", waagent, re.MULTILINE | re.IGNORECASE))
    return Planner(block_devices.scan(), settings.devices, settings.mount_point, block_devices.top_level_names, formats)


def missing_programs(planner: Planner) -> list[str]:
    """What this boot needs, or a later one with blank disks."""
    found = planner.candidates()
    needed = {
        "mkfs.ext4": bool(found),
        "mdadm": len({disk.path for volume in found for disk in volume.disks}) > 1,
        "ntfs-3g": any(volume.device.content == "ntfs" for volume in found),
    }
    return [program for program, is_needed in needed.items() if is_needed and not is_installed(program)]


def refuse_occupied(top: Path) -> None:
    other = "Set ephemeral_disk_mount_point to another folder."
    if top.is_symlink() or top.is_file() or top.is_mount() or any(top.glob("*")):
        raise ClusterError(f"Mounting the ephemeral disk would hide what is in {top}. {other}")
    if attempt(["findmnt", "--fstab", f"--mountpoint={top}"]).ok:
        raise ClusterError(f"/etc/fstab already mounts something on {top}. Mount it, or remove that line. Or: {other}")


def commands(plan: Plan, top: Path) -> list[list[str]]:
    first = plan.volumes[0].device
    if plan.action == "adopt":
        return [["mount", "--bind", "--options=X-mount.mkdir", first.mounted_at[0], str(top)]]
    if plan.action == "assemble":
        return [["mdadm", "--assemble", "--no-degraded", ARRAY, *plan.paths]]
    steps, target = [], first.path
    if plan.action == "format":
        steps += [["wipefs", "--all", volume.device.path] for volume in plan.volumes if volume.device.content]
        if len(plan.paths) > 1:
            target = ARRAY
            options = ["--run", "--level=0", "--homehost=any", f"--raid-devices={len(plan.paths)}"]
            steps.append(["mdadm", "--create", ARRAY, f"--name={ARRAY_NAME}", *options, *plan.paths])
        steps.append(["mkfs.ext4", "-q", "-m0", "-Enodiscard", "-L", disk_identity.LABEL, target])
    return [*steps, ["mount", "--options=X-mount.mkdir,noatime,nosuid,nodev", target, str(top)]]


def mount(planner: Planner, settings: Settings, dry_run: bool) -> Outcome:
    top, plan = Path(settings.mount_point), planner.decide()
    outcome = Outcome(plan.action != "none", refusals=plan.refusals)
    if not outcome.has_scratch or settings.mount_point in plan.volumes[0].device.mounted_at:
        return outcome
    refuse_occupied(top)
    for command in commands(plan, top):
        outcome.steps.append(" ".join(command))
        if not dry_run:
            run(command, timeout=FORMAT_SECONDS)
    if dry_run:
        return outcome
    if plan.action == "assemble":
        rest = mount(look(settings), settings, dry_run)
        return Outcome(rest.has_scratch, outcome.steps + rest.steps, rest.refusals)
    # Opened like /tmp only if it is as mkfs left it.
    if plan.action != "adopt" and (top.stat().st_uid, stat.S_IMODE(top.stat().st_mode)) == (0, 0o755):
        top.chmod(0o1777)
        if is_installed("restorecon"):
            run(["restorecon", str(top)])
    return outcome


def link_tmpfs(target: Path, dry_run: bool) -> list[str]:
    current = scratch.TMPFS.readlink() if scratch.TMPFS.is_symlink() else Path("/tmp")
    if current == target:
        return []
    if not dry_run:
        file_set.write_together({scratch.RELINKED: ""})
        run(["ln", "--symbolic", "--force", "--no-target-directory", str(target), str(scratch.TMPFS)])
    return [f"link {scratch.TMPFS} to {target}"]


def note_expectation(is_expected: bool, dry_run: bool) -> list[str]:
    if is_expected == scratch.EXPECTED.exists():
        return []
    if not dry_run:
        file_set.write_together({scratch.EXPECTED: "" if is_expected else None})
    return [f"{'drain' if is_expected else 'run jobs'} when scratch is missing"]


def prepare(settings: Settings, dry_run: bool = False) -> Outcome:
    """Adopts, mounts or formats the disks. Raises ClusterError if the host lacks one that it should have."""
    top = Path(settings.mount_point)
    with locks.holding(LOCK):
        outcome = mount(look(settings), settings, dry_run)
        if outcome.has_scratch and not dry_run:
            scratch.lay_out(top)
        is_expected = settings.required
        if is_expected is None:
            is_expected = outcome.has_scratch or bool(settings.devices) or scratch.EXPECTED.exists()
        if is_expected and not outcome.has_scratch:
            cause = " ".join(outcome.refusals) or "No ephemeral disk is attached."
            raise ClusterError(f"This host needs a scratch disk, and has none. {cause} {scratch.ACCEPT_LOSS}")
        outcome.steps += note_expectation(is_expected, dry_run)
        outcome.steps += link_tmpfs(top / scratch.SLURMS_OWN if outcome.has_scratch else Path("/tmp"), dry_run)
    return outcome
