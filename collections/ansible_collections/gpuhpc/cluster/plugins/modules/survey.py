#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: survey
short_description: Find out whether the roles have anything to do
description:
  - Compares the hosts with the roles' declarations. Where only files differ on a host, it writes them.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Writes no file., support: full}
options:
  stage:
    description: The controller comes before the hosts, and again after them.
    type: str
    choices: [before, host, after]
    required: true
"""

EXAMPLES = """
- name: Find out whether the roles have anything to do
  gpuhpc.cluster.survey:
    stage: host
"""

RETURN = ""
