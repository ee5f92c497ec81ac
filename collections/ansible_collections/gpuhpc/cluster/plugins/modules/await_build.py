#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: await_build
short_description: Wait for a build, and show its stage
description:
  - Follows a task that was started with C(async).
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: No build runs in a check., support: full}
options:
  jid:
    description: The job's id.
    type: str
    required: true
  title:
    description: What is built.
    type: str
    required: true
  progress_file:
    description: Where the build writes its stage.
    type: str
    required: true
  timeout_seconds:
    description: How long it may take.
    type: int
    required: true
"""

EXAMPLES = """
- name: Wait for a build, and show its stage
  gpuhpc.cluster.await_build:
    jid: j1.2
    title: MPICH
    progress_file: /var/tmp/progress
    timeout_seconds: 600
"""

RETURN = ""
