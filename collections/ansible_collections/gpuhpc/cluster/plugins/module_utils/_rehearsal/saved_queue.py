"""Reads the jobs of a slurmctld that is stopped, from its saved state."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

from .._slurm import job_queue
from .._slurm.jobs import Job
from .._slurm_conf import conf_text
from . import staged_conf
from .sandbox import Throwaway
from .state_copy import StateCopy


def read(conf_dir: Path) -> list[Job]:
    text = (conf_dir / "slurm.conf").read_text(encoding="utf-8")
    state = StateCopy.take(conf_text.state_folder(conf_text.file_settings(text)))
    with ExitStack() as stack:
        daemon = Throwaway(stack, {"slurm.conf": text}, conf_dir, state, staged_conf.uses_database(text))
        return job_queue.read_all(daemon.run)
