#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: apt_components
short_description: Add components to the distribution's own apt sources
description:
  - Edits the lines that have C(main), and so keeps the site's mirror and keys.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
options:
  codename:
    description: The release's name.
    type: str
    required: true
  components:
    description: The components.
    type: list
    elements: str
    required: true
"""

EXAMPLES = """
- name: Add components to the distribution's own apt sources
  gpuhpc.cluster.apt_components:
    codename: trixie
    components: [contrib]
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._nvidia.apt_components import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
