from __future__ import annotations

DOCUMENTATION = """
name: hostlist
short_description: Fold host names into one Slurm hostlist expression
description:
  - Sorts the names, drops repeats, and keeps zero padding. C(scontrol show hostnames) gives the names back.
author: The gpuhpc developers
options:
  _input:
    description: Host names.
    type: list
    elements: str
    required: true
"""

EXAMPLES = """
nodes: "{{ ['gpu02', 'gpu01', 'cpu01'] | gpuhpc.cluster.hostlist }}" # cpu01,gpu[01-02]
"""

RETURN = """
_value:
  description: The expression; empty for no names.
  type: str
"""

from collections.abc import Callable, Iterable
from typing import Any

from ansible.errors import AnsibleFilterError

from ..module_utils._base.errors import ClusterError
from ..module_utils._base.hostlist import fold


def hostlist(names: Iterable[str]) -> str:
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise AnsibleFilterError(f"hostlist takes a list of names, not {names!r:.80}.")
    try:
        return fold(names)
    except ClusterError as error:
        raise AnsibleFilterError(str(error)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"hostlist": hostlist}
