#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: user_guide
short_description: Write the users' guide and the login banner
description:
  - Writes guide.md and guide.html, and the banner in /etc/motd.d. It lists the modules that this host has.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Writes nothing., support: full}
  diff_mode: {description: Shows the files., support: full}
options:
  facts: {description: From M(gpuhpc.cluster.guide_facts)., type: dict, required: true}
  title: {description: By default the cluster's name., type: str, default: ""}
  notes: {description: Plain text for the top of the guide., type: str, default: ""}
  folder: {description: Where the guide goes., type: path, required: true}
  module_folders: {description: Folders of module files., type: list, elements: path, default: []}
  work_folder: {description: Named in the guide if it exists., type: path, default: /work}
"""

EXAMPLES = """
- name: Write the guide
  gpuhpc.cluster.user_guide:
    facts: "{{ described.cluster }}"
    folder: /var/www/html
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._guide.user_guide import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
