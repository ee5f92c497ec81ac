"""The layout that each boot recreates: a GPU forgets its slices, and from Hopper on its mode too."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .._base.errors import ClusterError
from .._base.file_set import FileSet
from .._base.formats import Format
from .._base.runner import run
from . import mig_change
from .mig_driver import MigDriver
from .mig_plan import Rule

FORMAT = Format("MIG layout", ("rules",), "Run site.yml to write it again.", sorts_keys=True)
LAYOUT = Path("/var/lib/gpuhpc/mig.json")


def stored_form(rules: Sequence[Rule]) -> FileSet:
    return FileSet({LAYOUT: FORMAT.serialize({"rules": rules})})


def read() -> list[Rule]:
    return list(FORMAT.read(LAYOUT)["rules"])


def make_device_files() -> None:
    """Has nvidia-smi make the files in /dev/nvidia-caps, which slurmd needs."""
    run(["nvidia-smi"])


def recreate() -> None:
    if not mig_change.repartition(MigDriver(), read()):
        raise ClusterError("The GPUs need one more reboot to change their MIG mode.")
    make_device_files()
