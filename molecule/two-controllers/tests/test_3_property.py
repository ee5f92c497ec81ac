"""The property test, whose faults here include a failover."""

import os

from pair_site import INVENTORY
from soak_run import Soak


def test_no_step_harms_a_job():
    soak = Soak(int(os.environ.get("SOAK_STEPS", 60)), inventory=INVENTORY, steps_between_slow_ones=10)
    soak.run(int(os.environ.get("SOAK_SEED", 1)))
    assert soak.counts["failover"] > 0
