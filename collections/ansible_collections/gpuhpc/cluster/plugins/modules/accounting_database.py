#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: accounting_database
short_description: Make the accounting database, and keep its credentials on the controller
description:
  - On this host's MariaDB it makes the database and its user. On another server it makes the database if need be.
  - The password goes into two files that only root and slurmdbd can read, and is never returned.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Changes nothing., support: full}
  diff_mode: {description: Would show the password., support: none}
options:
  host: {description: The site's own server. By default this host's., type: str}
  port: {description: That server's port., type: int, default: 3306}
  name: {description: The database., type: str, required: true}
  user: {description: Its user., type: str, required: true}
  password: {description: By default the stored one or else a new one., type: str}
"""

EXAMPLES = """
- name: Make the database on this host
  gpuhpc.cluster.accounting_database:
    name: slurm_acct_db
    user: slurm
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._accounting.accounting_database import OPTIONS, apply
from ..module_utils._base.module_main import finish


def main() -> None:
    finish(AnsibleModule(OPTIONS, supports_check_mode=True), apply)


if __name__ == "__main__":
    main()
