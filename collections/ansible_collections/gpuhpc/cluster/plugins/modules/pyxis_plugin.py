#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: pyxis_plugin
short_description: Put the site's Pyxis in force after a trial
description:
  - Takes the plugin out of its package, has srun load it, and then names it in the host's stack of SPANK plugins.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
options:
  package: {description: A .deb or .rpm on the host., type: path, required: true}
  slurm_version: {description: "With this, it only fails unless the plugin was built for that release.", type: str}
  site_stack: {description: "The site's plugstack.conf, which may be missing.", type: path, required: true}
"""

EXAMPLES = """
- name: Put the site's Pyxis in force after a trial
  gpuhpc.cluster.pyxis_plugin:
    package: /var/cache/gpuhpc-pyxis
    site_stack: /run/slurm/conf/plugstack.conf
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._containers.pyxis_plugin import OPTIONS, apply


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
