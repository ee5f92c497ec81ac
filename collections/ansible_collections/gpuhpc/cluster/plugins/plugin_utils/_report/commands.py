"""A command as the admin would type it."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from typing import Any


def playbook(arguments: str, task_vars: Mapping[str, Any]) -> str:
    if "awx_job_id" in task_vars:
        return arguments
    inventories = [f"-i {shlex.quote(source)}" for source in task_vars["ansible_inventory_sources"]]
    return " ".join(["ansible-playbook", *inventories, arguments])
