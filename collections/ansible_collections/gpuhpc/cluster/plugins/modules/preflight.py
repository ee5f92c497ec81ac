#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: preflight
short_description: List everything that would stop site.yml
description:
  - Runs on the control machine, once per play, and fails with one message that lists every blocker.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Runs as usual., support: full}
  diff_mode: {description: Changes nothing., support: N/A, details: There is no difference to show.}
options:
  stage:
    description:
      - V(inventory) checks the groups, without which no host can be inspected.
      - V(hosts) checks the variables, and the facts from M(gpuhpc.cluster.host_facts).
      - V(image) does the same for hosts that become images.
      - V(preview) checks only the C(slurm_) variables.
    type: str
    choices: [inventory, hosts, image, preview]
    required: true
"""

EXAMPLES = """
- name: Check the groups
  gpuhpc.cluster.preflight:
    stage: inventory
  run_once: true
"""

RETURN = """
findings:
  description: Whether it C(passed), its C(blockers) and C(warnings), and the C(choices) of driver and CUDA.
  returned: always
  type: dict
"""
