from __future__ import annotations

DOCUMENTATION = """
name: parse_slurmd_c
short_description: Read the output of slurmd -C
description:
  - Takes one host's output from any Slurm release, with or without messages from standard error in it.
author: The gpuhpc developers
options:
  _input:
    description: The output, of at most 16 MB.
    type: str
    required: true
"""

EXAMPLES = """
memory_mb: "{{ (probe.stdout | gpuhpc.cluster.parse_slurmd_c).RealMemory }}"
"""

RETURN = """
_value:
  description:
    - C(NodeName), and as integers C(CPUs), C(Boards), C(SocketsPerBoard), C(CoresPerSocket), C(ThreadsPerCore) and
      C(RealMemory). C(Gres) too, if it was printed.
  type: dict
"""

from collections.abc import Callable
from typing import Any

from ansible.errors import AnsibleFilterError

from ..module_utils._base.errors import ClusterError
from ..module_utils._slurm_conf import slurmd_c


def parse_slurmd_c(text: str) -> dict[str, Any]:
    if not isinstance(text, str):
        raise AnsibleFilterError(f"parse_slurmd_c takes text, such as a command's stdout, not {text!r:.80}.")
    try:
        return slurmd_c.parse(text)
    except ClusterError as error:
        raise AnsibleFilterError(str(error)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"parse_slurmd_c": parse_slurmd_c}
