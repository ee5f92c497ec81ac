#!/usr/bin/python
from __future__ import annotations

DOCUMENTATION = """
module: guide_facts
short_description: Describe the cluster for its users
description:
  - Runs on the Slurm controller, and reads its records. Changes nothing.
author: The gpuhpc developers (!UNKNOWN)
attributes:
  check_mode: {description: Runs as usual., support: full}
  diff_mode: {description: Changes nothing., support: N/A, details: There is no difference to show.}
"""

EXAMPLES = """
- name: Describe the cluster
  gpuhpc.cluster.guide_facts:
  delegate_to: ctl
"""

RETURN = """
cluster:
  description: Partitions and node types, for M(gpuhpc.cluster.user_guide). Null before the first run.
  returned: success
  type: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module_main import finish
from ..module_utils._base.records import RecordStore
from ..module_utils._guide import guide_facts


def describe(_module: Any) -> dict[str, Any]:
    store = RecordStore()
    cluster = store.read_cluster()
    return {"changed": False, "cluster": cluster and guide_facts.describe(cluster, store.read_nodes())}


def main() -> None:
    finish(AnsibleModule({}, supports_check_mode=True), describe)


if __name__ == "__main__":
    main()
