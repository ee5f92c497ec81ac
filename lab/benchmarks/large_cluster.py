"""Runs on a lab controller, with its gpuhpc-node on the path: a made-up cluster beside the real one."""

import ipaddress
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from gpuhpc._base.records import CLUSTER_FORMAT, HOST_FORMAT, RecordStore  # type: ignore[import-not-found]
from gpuhpc._fabric import ibnetdiscover  # type: ignore[import-not-found]
from gpuhpc._lifecycle.cluster_change import ClusterChange  # type: ignore[import-not-found]
from gpuhpc._slurm.slurmctld import Slurmctld  # type: ignore[import-not-found]

# slurmctld calls each node, and these never leave the host.
FIRST_ADDRESS = ipaddress.IPv4Address("127.1.0.1")
MEMORY_SIZES = 8


class NotLoading(Slurmctld):
    """Has Slurm parse the files, and leaves the real daemon alone."""

    def is_running(self) -> bool:
        return False

    def load(self, settings: object, restart: bool) -> None:
        return


def invent(folder: Path, count: int) -> None:
    """The real nodes' records in several sizes of memory, shuffled so that their names hardly fold."""
    real, store, dice = RecordStore(), RecordStore(folder / "records"), random.Random(count)
    kinds = [record for record in real.read_nodes().values() if record["found"]]
    own = {"SlurmctldPort": 7817, "SlurmdPort": 7818, "SlurmUser": "root", "StateSaveLocation": f"{folder}/state"}
    own |= {"SlurmctldPidFile": f"{folder}/pid", "SlurmctldLogFile": f"{folder}/log"}
    cluster = {**real.read_cluster(), "slurm_conf": own}
    lines = cluster["base_files"]["slurm.conf"].splitlines(keepends=True)
    cluster["base_files"]["slurm.conf"] = "".join(line for line in lines if not line.startswith("AccountingStorage"))
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "records/nodes").mkdir(parents=True)
    store.cluster_path.write_text(CLUSTER_FORMAT.serialize(cluster))
    for number in range(count):
        record, name = json.loads(json.dumps(dice.choice(kinds))), f"node{number:04}"
        record.update(name=name, inventory_name=name, hostname=name, address=str(FIRST_ADDRESS + number))
        record["found"]["geometry"]["RealMemory"] *= dice.randint(1, MEMORY_SIZES)
        store.node_path(name).write_text(HOST_FORMAT.serialize(record))


def configure(folder: Path, _count: int) -> dict[str, Any]:
    shutil.rmtree(folder / "conf", ignore_errors=True)
    start = time.monotonic()
    ClusterChange(RecordStore(folder / "records"), folder / "conf", NotLoading(), check_mode=False).apply(None, [], ())
    return {"seconds": time.monotonic() - start, "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10}


def follow_fabric(folder: Path, _count: int) -> dict[str, Any]:
    """On a copy of the records, so that every round finds all ports new."""
    shutil.rmtree(folder / "conf", ignore_errors=True)
    store = RecordStore(Path(shutil.copytree(folder / "records", folder / "cabled", dirs_exist_ok=True)))
    fabric, records = json.loads((folder / "fabric").read_text()), store.read_nodes()
    start = time.monotonic()
    cables = ibnetdiscover.cables(fabric["listing"])
    for name, ports in zip(sorted(records), fabric["ports"], strict=True):
        records[name]["found"]["ports"] = [{**port, **cables[port["guid"]]} for port in ports]
    cluster = {**store.read_cluster(), "topology": "generate"}
    ClusterChange(store, folder / "conf", NotLoading(), check_mode=False).apply(cluster, list(records.values()), ())
    return {"seconds": time.monotonic() - start, "leaves": (folder / "conf/topology.conf").read_text().count(" Nodes=")}


def start(folder: Path, _count: int) -> int:
    """Returns how many nodes a real slurmctld lists."""
    (folder / "state").mkdir(exist_ok=True)
    os.environ["SLURM_CONF"] = str(folder / "conf/slurm.conf")
    with subprocess.Popen(
        ["/usr/sbin/slurmctld", "-D"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as daemon:
        try:
            while daemon.poll() is None:
                listing = subprocess.run(
                    ["sinfo", "--noheader", "--Node", "--format=%N"], capture_output=True, check=False
                )
                if not listing.returncode:
                    return len(set(listing.stdout.split()))
        finally:
            daemon.terminate()
    raise SystemExit((folder / "log").read_text()[-2000:])


if __name__ == "__main__":
    action, nodes = (
        {each.__name__: each for each in (invent, configure, follow_fabric, start)}[sys.argv[1]],
        int(sys.argv[2]),
    )
    print(json.dumps(action(Path(f"/root/cluster-{nodes}"), nodes)))
