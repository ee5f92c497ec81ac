#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: converge
short_description: Apply parts of the calling role's declaration
description:
  - Keeps the packages, files and units in the role's C(declaration.yml), and runs its modules.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
options:
  parts:
    description: Which, in their order. By default all that concern the host.
    type: list
    elements: str
  tell:
    description: Whether the run's summary tells of the changes.
    type: bool
    default: true
  remove:
    description: Whether to stop their units and remove their files instead.
    type: bool
    default: false
"""

EXAMPLES = """
- name: Apply parts of the calling role's declaration
  gpuhpc.cluster.converge:
    parts: [service]
"""

RETURN = ""
