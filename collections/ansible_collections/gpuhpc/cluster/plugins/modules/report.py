#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: report
short_description: Add to the run's summary
description:
  - Reaches no host.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
options:
  hosts:
    description: Whom it concerns. By default this host, and if empty the whole cluster.
    type: list
    elements: str
  change:
    description: What has changed.
    type: str
  action:
    description: What that means for the host.
    type: str
    choices: [nothing, reconfigure, restart, drain, "drain, pending", "reboot, pending", reboot]
  note:
    description: A remark for the host's row.
    type: str
  pending:
    description: What waits, and for what.
    type: str
  next:
    description: The playbook to run next, with its options.
    type: str
"""

EXAMPLES = """
- name: Add to the run's summary
  gpuhpc.cluster.report:
    change: munge key replaced
"""

RETURN = ""
