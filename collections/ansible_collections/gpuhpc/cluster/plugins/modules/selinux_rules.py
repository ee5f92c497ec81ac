#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: selinux_rules
short_description: Set SELinux file contexts and booleans, and relabel folders
description:
  - Adds what is missing, through semanage, and runs restorecon. It never changes SELinux's mode.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Only reports., support: full}
  diff_mode: {description: Lists the commands and the relabelled files., support: full}
options:
  contexts:
    description: By folder, the type of that folder alone. What users keep in it is never relabelled.
    type: dict
    default: {}
  booleans:
    description: Booleans to turn on.
    type: list
    elements: str
    default: []
  relabel:
    description: Folders that get the policy's labels throughout, if they exist.
    type: list
    elements: path
    default: []
"""

EXAMPLES = """
- name: Let confined users write to scratch
  gpuhpc.cluster.selinux_rules:
    contexts: {/scratch: tmp_t}
"""

RETURN = ""

import re
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._base.runner import run

SLOW_SECONDS = 900


def missing_rules(contexts: dict[str, str], booleans: list[str]) -> list[list[str]]:
    """A rule that the site has set for one of the folders stays."""
    own_rules = run(["semanage", "export"]) if contexts or booleans else ""
    patterns = {re.escape(folder.rstrip("/")): kind for folder, kind in contexts.items()}
    commands = [
        ["semanage", "fcontext", "--add", "--ftype=d", f"--type={kind}", pattern]
        for pattern, kind in patterns.items()
        if f"'{pattern}'" not in own_rules and f"'{pattern}(" not in own_rules
    ]
    wanted = [name for name in booleans if f"boolean -m -1 {name}" not in own_rules.splitlines()]
    return commands + [["semanage", "boolean", "--modify", "--on", name] for name in wanted]


def converge(module: Any) -> dict[str, Any]:
    options = module.params
    commands = missing_rules(options["contexts"], options["booleans"])
    for command in [] if module.check_mode else commands:
        run(command, timeout=SLOW_SECONDS)
    steps = [" ".join(command) for command in commands]
    for flags, folders in ((["-R"], options["relabel"]), ([], options["contexts"])):
        if present := [folder for folder in folders if Path(folder).exists()]:
            steps += run(["restorecon", "-v", *flags, *["-n"] * module.check_mode, *present], SLOW_SECONDS).splitlines()
    return {"changed": bool(steps), "diff": {"prepared": "\n".join(steps)}}


def main() -> None:
    options = {
        "contexts": {"type": "dict", "default": {}},
        "booleans": {"type": "list", "elements": "str", "default": []},
        "relabel": {"type": "list", "elements": "path", "default": []},
    }
    finish(AnsibleModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
