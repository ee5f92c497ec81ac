"""Tells the module calls of an unchanged run apart."""

import re

# In a recorded answer, in place of the host's clock.
NOW = "the time of the replay"
STAGE_BY_STEP = {b"slurm, settings": "before", b"slurm, registration": "after", b"slurm, hardware": "host"}


def name_of_call(payload: bytes) -> str:
    if re.search(rb"ansible_module='[\w.]*host_facts'", payload):
        return "facts"
    return next((stage for step, stage in STAGE_BY_STEP.items() if step in payload), "unknown")
