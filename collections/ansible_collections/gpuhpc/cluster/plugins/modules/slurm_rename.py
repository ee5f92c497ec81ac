#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: slurm_rename
short_description: Give hosts the names that the inventory now has for them
description:
  - Runs on the Slurm controller. A node with jobs keeps its name in Slurm. Queued jobs and a drain follow a new name.
notes:
  - Internal. It serves the collection's roles, and expects the facts and records that they make.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Drains and writes nothing., support: full}
  diff_mode: {description: Shows no difference., support: none}
options:
  renames:
    description: By inventory name, the C(name) on record and the C(new_name).
    type: dict
    required: true
  records_only:
    description: Only note the inventory names in the records.
    type: bool
    default: false
  accept_job_loss:
    description: The ids of the jobs that a rename may end or strand, and ranges of them.
    type: list
    elements: str
    default: []
"""

EXAMPLES = """
- name: Rename a node
  gpuhpc.cluster.slurm_rename:
    renames: {gpu01: {name: ip-10-0-0-5, new_name: gpu01}}
"""

RETURN = """
identities: {description: The new C(name) by inventory name., returned: unless O(records_only), type: dict}
pending: {description: The hosts that have jobs., returned: unless O(records_only), type: list, elements: str}
summary: {description: What was renamed., returned: unless O(records_only), type: list, elements: str}
"""

from contextlib import nullcontext
from functools import partial
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._base.records import RecordStore
from ..module_utils._lifecycle import renaming
from ..module_utils._lifecycle.cluster_change import ClusterChange, Consent
from ..module_utils._slurm import job_losses
from ..module_utils._slurm.slurmctld import Slurmctld
from ..module_utils._slurm_conf import installed_conf


def rename(module: Any) -> dict[str, Any]:
    store, slurm, renames = RecordStore(), Slurmctld(), module.params["renames"]
    consent = Consent(job_losses.parse_ids(module.params["accept_job_loss"]))
    with nullcontext() if module.check_mode else store.locked():
        relabelled = [
            renaming.relabel(store, names["name"], host, module.check_mode) for host, names in renames.items()
        ]
        if module.params["records_only"]:
            return {"changed": any(relabelled)}
        change = partial(ClusterChange, store, installed_conf.FOLDER, slurm, False, consent)
        return renaming.rename_all(store, slurm, change, renames, module.check_mode)


def main() -> None:
    options = {
        "renames": {"type": "dict", "required": True},
        "records_only": {"type": "bool", "default": False},
        "accept_job_loss": {"type": "list", "elements": "str", "default": []},
    }
    finish(AnsibleModule(options, supports_check_mode=True), rename)


if __name__ == "__main__":
    main()
