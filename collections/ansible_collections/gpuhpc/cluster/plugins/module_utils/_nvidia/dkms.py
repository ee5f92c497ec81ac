"""Has DKMS build the NVIDIA driver's modules, and finds the compiler's words when it cannot."""

from __future__ import annotations

import re
from pathlib import Path

from .._base.errors import ClusterError
from .._base.runner import attempt
from .driver_files import VERSION

BUILD_SECONDS = 7200
MOST_ERRORS_SHOWN = 4
RUNFILE_LOG = Path("/var/log/nvidia-installer.log")


def parse_status(listing: str, kernel: str) -> tuple[str, str, bool]:
    """The newest driver's name and version in DKMS, and whether it is installed for the kernel."""
    rows = re.findall(rf"^(nvidia[\w-]*)(?:/|, )({VERSION})(?:, ([^,:]+), \w+)?: (\w+)", listing, re.MULTILINE)
    if not rows:
        raise ClusterError("DKMS knows no NVIDIA driver, although one was installed. Look at `dkms status`.")
    name, version = max(rows, key=lambda row: tuple(map(int, row[1].split("."))))[:2]
    return name, version, (name, version, kernel, "installed") in rows


def compiler_errors(log: str) -> list[str]:
    lines = re.findall(r"^.*(?:\berror: |ERROR: modpost|\bError \d+$).*", log, re.MULTILINE)
    from_compiler = [line.strip() for line in lines if "***" not in line]
    return list(dict.fromkeys(from_compiler or lines))[:MOST_ERRORS_SHOWN]


def explain_failure(kernel: str, since: float) -> str | None:
    for path in (*Path("/var/lib/dkms").glob("nvidia*/*/build/make.log"), RUNFILE_LOG):
        if (
            path.exists()
            and path.stat().st_mtime >= since
            and (errors := compiler_errors(path.read_text(errors="replace")))
        ):
            return (
                f"The NVIDIA driver does not compile for kernel {kernel}:\n" + "\n".join(errors) + f"\nThe whole log "
                f"is {path}. Choose a newer driver, with -e nvidia_driver_replace=true, or boot an older kernel."
            )
    return None


def ensure_built(kernel: str, check_mode: bool) -> tuple[str, bool]:
    """The driver's version, and whether it had to be built."""
    name, version, is_installed = parse_status(attempt(["dkms", "status"]).stdout, kernel)
    if not is_installed and not check_mode:
        result = attempt(["dkms", "install", "-m", name, "-v", version, "-k", kernel], timeout=BUILD_SECONDS)
        if not result.ok:
            raise ClusterError(explain_failure(kernel, 0) or f"DKMS cannot install the driver: {result.output[-800:]}")
    return version, not is_installed
