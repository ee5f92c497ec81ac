"""Moves slurmctld's saved state when a backup controller comes or goes."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from .._base.errors import ClusterError
from .._base.runner import run
from .._slurm_conf import conf_text, controllers
from .._slurm_conf.conf_text import Settings
from . import moving, pair

SIGN = "clustername"


class StateMove(NamedTuple):
    source: Path
    target: Path
    is_to_shared: bool

    def refuse_to_replace(self) -> None:
        if self.is_to_shared:
            moving.refuse_to_replace(self.source, self.target, SIGN)

    def begin(self) -> None:
        """Until the new slurm.conf is in place, the old folder stays the valid one."""
        run(["systemctl", "stop", "slurmctld"], timeout=pair.STOP_SECONDS)
        try:
            (self.source / moving.UNDER_WAY).touch()
            moving.copy(self.source, self.target)
        except OSError as error:
            # So that the caller starts slurmctld again.
            raise ClusterError(f"Cannot move Slurm's state to {self.target}: {error}.") from None

    def finish(self) -> None:
        """A stale state that looks whole is a trap. Its folder may be a mount point, so it is only marked."""
        (self.source / SIGN).rename(self.source / f"{SIGN}.moved")


def between(old: Settings, new: Settings) -> StateMove | None:
    source, target = conf_text.state_folder(old), conf_text.state_folder(new)
    is_ours = controllers.has_backup(old) != controllers.has_backup(new)
    has_state = source != target and (source / SIGN).exists()
    return StateMove(source, target, controllers.has_backup(new)) if is_ours and has_state else None
