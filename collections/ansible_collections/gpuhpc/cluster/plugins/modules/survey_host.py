#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: survey_host
short_description: Run the checks of all roles in one call
description:
  - M(gpuhpc.cluster.survey) calls it.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
options:
  steps:
    description: The modules to run in check mode, and the scripts that must succeed.
    type: list
    elements: dict
    default: []
  files:
    description: The files to describe.
    type: list
    elements: str
    default: []
  blocks:
    description: The marked blocks to read.
    type: list
    elements: dict
    default: []
"""

EXAMPLES = """
- name: Run the checks of all roles in one call
  gpuhpc.cluster.survey_host:
    files: [/etc/hosts]
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._survey.checks import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
