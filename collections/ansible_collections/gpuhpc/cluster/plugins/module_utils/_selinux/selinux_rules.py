"""The module selinux_rules: set SELinux file contexts and booleans, and relabel folders."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from .._base.runner import run

SLOW_SECONDS = 900
OPTIONS: dict[str, Any] = {
    "contexts": {"type": "dict", "default": {}},
    "booleans": {"type": "list", "elements": "str", "default": []},
    "relabel": {"type": "list", "elements": "path", "default": []},
}


def missing_rules(contexts: dict[str, str], booleans: list[str]) -> list[list[str]]:
    """The commands for the rules that are not set. One that the site has set for a folder stays."""
    own_rules = run(["semanage", "export"]) if contexts or booleans else ""
    patterns = {re.escape(folder.rstrip("/")): kind for folder, kind in contexts.items()}
    commands = [
        ["semanage", "fcontext", "--add", "--ftype=d", f"--type={kind}", pattern]
        for pattern, kind in patterns.items()
        if f"'{pattern}'" not in own_rules and f"'{pattern}(" not in own_rules
    ]
    wanted = [name for name in booleans if f"boolean -m -1 {name}" not in own_rules.splitlines()]
    return commands + [["semanage", "boolean", "--modify", "--on", name] for name in wanted]


def apply(module: Any) -> dict[str, Any]:
    options = module.params
    commands = missing_rules(options["contexts"], options["booleans"])
    for command in [] if module.check_mode else commands:
        run(command, timeout=SLOW_SECONDS)
    steps = [" ".join(command) for command in commands]
    dry_run = ["-n"] if module.check_mode else []
    for flags, folders in ((["-R"], options["relabel"]), ([], options["contexts"])):
        if present := [folder for folder in folders if Path(folder).exists()]:
            steps += run(["restorecon", "-v", *flags, *dry_run, *present], SLOW_SECONDS).splitlines()
    return {"changed": bool(steps), "diff": {"prepared": "\n".join(steps)}}
