#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: daemon
short_description: Enable a service, and restart it if it is older than its files
description:
  - A handler is lost when a run is killed. This compares the service's start with the files instead, so the next run
    makes up for it.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Restarts nothing., support: full}
  diff_mode: {description: Lists the systemctl commands., support: full}
options:
  name:
    description: The systemd unit.
    type: str
    required: true
  files:
    description: What the service reads when it starts, its program included.
    type: list
    elements: path
    required: true
  start:
    description: Whether to start the service if it does not run.
    type: bool
    default: true
"""

EXAMPLES = """
- name: Run munged with the key on disk
  gpuhpc.cluster.daemon:
    name: munge
    files: [/etc/munge/munge.key, /usr/sbin/munged]
"""

RETURN = """
changed_files: {description: Files newer than the running service., returned: success, type: list, elements: str}
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base import daemons
from ..module_utils._base.errors import ClusterError
from ..module_utils._base.module_main import finish
from ..module_utils._base.runner import attempt


def converge(module: Any) -> dict[str, Any]:
    name = module.params["name"]
    unit = daemons.unit_properties(name)
    changed_files = daemons.changed_since_start(unit, module.params["files"])
    verbs = daemons.actions(unit, changed_files, module.params["start"])
    commands = [["systemctl", verb] if verb == "daemon-reload" else ["systemctl", verb, name] for verb in verbs]
    for command in [] if module.check_mode else commands:
        if not (result := attempt(command, timeout=600)).ok:
            log = attempt(["journalctl", f"--unit={name}", "--lines=12", "--output=cat"]).stdout
            raise ClusterError(f"`{' '.join(command)}` failed: {result.output}\nIts log ends:\n{log}")
    return {
        "changed": bool(set(verbs) - {"daemon-reload"}),
        "changed_files": changed_files,
        "diff": {"prepared": "\n".join(map(" ".join, commands))},
    }


def main() -> None:
    options = {
        "name": {"type": "str", "required": True},
        "files": {"type": "list", "elements": "path", "required": True},
        "start": {"type": "bool", "default": True},
    }
    finish(AnsibleModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
