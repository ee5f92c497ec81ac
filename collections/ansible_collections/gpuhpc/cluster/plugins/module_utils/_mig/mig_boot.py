"""The layout that each boot recreates: a GPU forgets its slices, and from Hopper on its mode too."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from .._base.errors import ClusterError
from .._base.file_set import FileSet
from .._base.runner import run
from . import mig_change
from .mig_driver import MigDriver
from .mig_plan import Rule

FORMAT = 1
LAYOUT = Path("/var/lib/gpuhpc/mig.json")


def stored_form(rules: Sequence[Rule]) -> FileSet:
    return FileSet({LAYOUT: json.dumps({"format": FORMAT, "rules": rules}, indent=2, sort_keys=True) + "\n"})


def read() -> list[Rule]:
    try:
        stored = json.loads(LAYOUT.read_bytes())
        found_format, rules = stored["format"], list(stored["rules"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ClusterError(f"{LAYOUT} is unreadable ({error}). Run site.yml to write it again.") from None
    if found_format != FORMAT:
        raise ClusterError(f"{LAYOUT} has format {found_format}. Use the newer collection that wrote it.")
    return rules


def make_device_files() -> None:
    """slurmd needs those in /dev/nvidia-caps, and nvidia-smi makes them."""
    run(["nvidia-smi"])


def recreate() -> None:
    if not mig_change.repartition(MigDriver(), read()):
        raise ClusterError("The GPUs need one more reboot to change their MIG mode.")
    make_device_files()
