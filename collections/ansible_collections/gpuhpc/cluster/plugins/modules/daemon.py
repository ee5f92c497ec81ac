#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: daemon
short_description: Enable a service, and restart it if it is older than its files
description:
  - A handler is lost when a run is killed. This compares the service's start with the files instead, so the next run
    makes up for it.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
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

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.daemon import OPTIONS, apply
from ..module_utils._base.module_main import finish


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
