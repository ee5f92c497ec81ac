"""Makes submissions wait while a change is judged and loaded. sbatch, srun and salloc try again by themselves."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .._base import file_set

# job_submit.lua reads it. It holds the time at which the gate opens anyway, should the run be killed.
PATH = Path("/run/gpuhpc/submissions-wait")
LONGEST_SECONDS = 45


@contextmanager
def closed() -> Iterator[None]:
    file_set.write_together({PATH: f"{time.time() + LONGEST_SECONDS:.0f}\n"})
    try:
        yield
    finally:
        PATH.unlink(missing_ok=True)
