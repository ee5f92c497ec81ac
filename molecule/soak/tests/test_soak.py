"""`make soak` sets the length and the seed. Without them, this is the short run of `make test`."""

import os

from soak_run import Soak


def test_no_step_harms_a_job():
    soak = Soak(int(os.environ.get("SOAK_STEPS", 60)))
    soak.run(int(os.environ.get("SOAK_SEED", 1)))
    assert soak.counts["rehearsals passed"] + soak.counts["refusals"] > 0
