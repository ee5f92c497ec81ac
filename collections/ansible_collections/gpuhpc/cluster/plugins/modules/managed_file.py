#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: managed_file
short_description: Keep one of root's files as a template gives it
description:
  - Does what M(ansible.builtin.template) does. If M(gpuhpc.cluster.host_facts) found that content, mode and owner
    earlier in the run, the host is not asked again.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Writes nothing., support: full}
  diff_mode: {description: Shows the file., support: full}
options:
  src:
    description: The template.
    type: str
    required: true
  dest:
    description: The file. One that ends in C(/) is a folder, made if need be, and the file takes the template's name.
    type: str
    required: true
  mode:
    description: The permissions, in octal.
    type: str
    default: "0644"
  look_again:
    description: Whether another task may have replaced the file since the inspection.
    type: bool
    default: false
"""

EXAMPLES = """
- name: Set up login shells
  gpuhpc.cluster.managed_file:
    src: profile.sh.j2
    dest: /etc/profile.d/zz-gpuhpc-modules.sh
"""

RETURN = """
dest: {description: The file., returned: success, type: str}
"""
