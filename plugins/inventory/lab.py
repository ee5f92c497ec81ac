"""The inventory overlay of the running lab."""

from __future__ import annotations

DOCUMENTATION = """
name: lab
short_description: Point a site's hosts at the running lab
description:
  - Gives each host of the inventories listed before it the address and mirrors of the lab host with its name.
  - Fails if a host is not in the lab, so that a run meant for the lab never reaches another machine.
options:
  plugin:
    description: Marks the file as this plugin's.
    required: true
    choices: [lab]
"""

from typing import Any

from ansible.errors import AnsibleParserError
from ansible.plugins.inventory import BaseInventoryPlugin

from lab import hosts
from lab.commands import LabError


class InventoryModule(BaseInventoryPlugin):
    NAME = "lab"

    def parse(self, inventory: Any, loader: Any, path: str, cache: bool = True) -> None:
        super().parse(inventory, loader, path, cache)
        try:
            overlay = hosts.overlay()
        except LabError as error:
            raise AnsibleParserError(str(error)) from None
        if strangers := sorted(set(inventory.hosts) - set(overlay)):
            raise AnsibleParserError(f"the running lab has no host {', '.join(strangers)}. It has: {', '.join(overlay)}.")
        for name, variables in overlay.items():
            inventory.add_host(name)
            for key, value in variables.items():
                inventory.set_variable(name, key, value)
