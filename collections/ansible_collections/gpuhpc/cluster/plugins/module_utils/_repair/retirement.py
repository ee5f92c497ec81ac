"""Keeps a retired GPU out of service, in whichever node it is."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from .._base.records import RecordStore
from .._slurm.slurmctld import NodeState, Slurmctld
from . import gpu_history, stages
from .incidents import Incident


def by_node(retired: Collection[str]) -> dict[str, str]:
    """The recorded nodes that have one of them."""
    records = RecordStore().read_nodes() if retired else {}
    uuids = ((name, gpu["uuid"]) for name, record in records.items() for gpu in record["found"].get("gpus", []))
    return {name: uuid for name, uuid in uuids if uuid in retired}


def reason(uuid: str) -> str:
    return f"{uuid} has failed {gpu_history.MOST_FAILURES} times in a week"


class RetiredGpus:
    def __init__(self) -> None:
        self.stamps: list[int] = []
        self.uuids: set[str] = set()
        self.nodes: dict[str, str] = {}

    def keep_out(self, slurm: Slurmctld, states: Mapping[str, NodeState], reports: Mapping[str, Incident]) -> set[str]:
        """Returns the nodes that have one."""
        # Each write renames a file into its folder.
        folders = (gpu_history.FOLDER, RecordStore().folder / "nodes")
        if (stamps := [folder.stat().st_mtime_ns for folder in folders if folder.exists()]) != self.stamps:
            self.uuids = gpu_history.retired()
            self.nodes, self.stamps = by_node(self.uuids), stamps
        told = {name: uuid for name, incident in reports.items() for uuid in incident.gpus if uuid in self.uuids}
        holders = {name: uuid for name, uuid in {**self.nodes, **told}.items() if name in states}
        for name, uuid in holders.items():
            if not states[name].is_held or states[name].resumes_by_itself:
                stages.move_on(slurm, name, states[name], stages.RETIRED, reason(uuid))
        return set(holders)
