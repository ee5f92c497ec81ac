"""Records made from saved `slurmd -C` output, for a preview."""

from __future__ import annotations

from ansible.utils.display import Display

from ...module_utils._base.errors import ClusterError
from ...module_utils._base.formats import Content
from ...module_utils._base.record_types import HostRecord, Wanted
from ...module_utils._slurm_conf import hardware, slurmd_c
from . import naming

NO_DRIVER: Content = {"gpus": [], "version": None}


def records(text: str, wanted: Wanted) -> list[HostRecord]:
    result: dict[str, HostRecord] = {}
    for output in slurmd_c.split_nodes(text):
        name = naming.first_label(slurmd_c.parse(output)["NodeName"])
        if name in result:
            raise ClusterError(f"The saved output has two nodes named {name}. Keep one.")
        found, warnings = hardware.describe(output, [], NO_DRIVER)
        for warning in warnings:
            Display().warning(f"{name}: {warning}")
        result[name] = {
            "name": name,
            "inventory_name": name,
            "hostname": name,
            "address": "",
            "network": "",
            "in_dns": True,
            "found": found,
            "wanted": wanted,
        }
    if problems := naming.name_problems({name: name for name in result}):
        raise ClusterError(" ".join(problems))
    return list(result.values())
