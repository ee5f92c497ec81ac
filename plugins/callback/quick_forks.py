"""Makes Ansible's workers cheaper."""

from __future__ import annotations

DOCUMENTATION = """
name: quick_forks
type: aggregate
short_description: Keep the loaded playbook out of garbage collection
description:
  - Ansible forks a worker for each task and host. A collection of garbage there walks all that the worker inherited,
    and so copies its memory.
"""

import gc
import os
from typing import Any

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "quick_forks"
    CALLBACK_NEEDS_ENABLED = False

    def v2_playbook_on_start(self, playbook: Any) -> None:
        gc.freeze()
        # What the run has gathered since, which grows with the hosts. The main process still collects it.
        os.register_at_fork(after_in_child=gc.freeze)
