#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: slurm_accounts
short_description: Keep Slurm's accounts, their members, shares and GPU quotas
description:
  - Runs beside slurmdbd. It registers the cluster, enrols the members of groups, and stores the settings for the timer
    that repeats this.
  - A user who has jobs is removed only once they have ended.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes no account., support: full}
  diff_mode: {description: Lists the sacctmgr commands., support: full}
options:
  settings: {description: As the accounting role makes them., type: dict, required: true}
  planned_members:
    description: By group, the users that a real run would have put there by now. It counts only in check mode.
    type: dict
    default: {}
"""

EXAMPLES = """
- name: Keep the accounts
  gpuhpc.cluster.slurm_accounts:
    settings: "{{ _accounting_settings }}"
"""

RETURN = """
commands: {description: The arguments of each sacctmgr call., returned: success, type: list, elements: str}
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._accounting import account_sync, accounting_settings
from ..module_utils._base.file_set import FileSet
from ..module_utils._base.module_main import finish
from ..module_utils._base.records import serialize


def converge(module: Any) -> dict[str, Any]:
    settings = module.params["settings"]
    planned = module.params["planned_members"] if module.check_mode else {}
    with account_sync.locked():
        commands = [" ".join(command) for command in account_sync.converge(settings, module.check_mode, planned)]
        stored = FileSet({accounting_settings.PATH: serialize(settings)})
        if not module.check_mode:
            stored.install()
    return {"changed": bool(commands or stored.after), "commands": commands, "diff": {"prepared": "\n".join(commands)}}


def main() -> None:
    options = {"settings": {"type": "dict", "required": True}, "planned_members": {"type": "dict", "default": {}}}
    finish(AnsibleModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
