"""Why a host should reboot. Changes nothing."""

from __future__ import annotations

import re
import time
from pathlib import Path

from .._base import file_set
from .._base.runner import attempt
from .._nvidia.driver_files import VERSION


def numbers(release: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", release)))


def pending(running_kernel: str) -> list[str]:
    booted = time.time() - time.clock_gettime(time.CLOCK_BOOTTIME)
    # One that was there at the last boot was passed over on purpose.
    kernels = [path.name.partition("-")[2] for path in Path("/boot").glob("vmlinuz-*") if path.stat().st_ctime > booted]
    newest = max([running_kernel, *kernels], key=numbers)
    reasons = [f"kernel {newest} is installed"] if newest != running_kernel else []
    if loaded := re.search(VERSION, file_set.read(Path("/proc/driver/nvidia/version")) or ""):
        installed = attempt(["modinfo", f"--set-version={running_kernel}", "--field=version", "nvidia"]).stdout.strip()
        if installed not in ("", loaded[0]):
            reasons.append(f"driver {installed} is installed and {loaded[0]} loaded")
    return reasons or (["/run/reboot-required asks for it"] if Path("/run/reboot-required").exists() else [])
