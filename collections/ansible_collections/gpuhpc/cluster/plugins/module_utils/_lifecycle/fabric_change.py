"""Decides whether a cluster's scheduling follows its fabric, and when IMEX may change."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from .._base import file_set, hostlist, listing
from .._base.record_types import ClusterRecord, HostRecord
from .._slurm.slurmctld import Jobs
from .._slurm_conf import cabling, config_files, node_lines, topology, topology_conf

Records = Mapping[str, HostRecord]
Peers = dict[str, list[str]]
MOST_MOVES_TOLD = 20


def is_our_file(conf_dir: Path) -> bool:
    return (file_set.read(conf_dir / topology_conf.NAME) or "").startswith(topology_conf.HEADER)


def moved_cables(old: Records, new: Records) -> list[str]:
    return [
        f"{name}: {text}"
        for name, record in new.items()
        if name in old and record is not old[name]
        for text in cabling.moves(old[name]["found"].get("ports", []), record["found"].get("ports", []))
    ][:MOST_MOVES_TOLD]


class FabricChange:
    def __init__(self, old: ClusterRecord | None, conf_dir: Path, read_jobs: Callable[[], Jobs | None] | None) -> None:
        """`read_jobs` is None for a cluster that has never run."""
        self.old, self.conf_dir, self.read_jobs = old, conf_dir, read_jobs
        self.warnings: list[str] = []
        self.found: topology.Topology | None = None

    def is_the_sites(self, cluster: ClusterRecord) -> bool:
        by_hand = {name for name in topology_conf.SITES_NAMES if (self.conf_dir / name).exists()}
        by_hand -= {*(self.old["extra_files"] if self.old else ()), *[topology_conf.NAME] * is_our_file(self.conf_dir)}
        sites = config_files.cluster_settings(cluster["slurm_conf"])
        return topology_conf.is_the_sites(sites, {*cluster["extra_files"], *by_hand})

    def follows(self, cluster: ClusterRecord, records: Records) -> bool:
        wish = cluster.get("topology", "auto")
        if wish == "none" or self.is_the_sites(cluster):
            return False
        is_agreed = wish == "generate" or bool(self.old and self.old.get("follows_fabric"))
        if not any(record["found"].keys() & {"ports", "nvlink_domain"} for record in records.values()):
            return is_agreed
        partitions = topology_conf.partitions_of(cluster, node_lines.compute_nodes(records))
        self.found, domains = topology.find(records, partitions), topology.domains(records)
        if mixed := topology.straddling(records, partitions):
            self.warnings.append(
                f"The NVLink domains are no blocks, because the partition {listing.first_of(mixed, 3)} has nodes both "
                "inside and outside them. Give those nodes separate partitions in slurm_partitions."
            )
        if is_agreed or not (self.found or domains):
            return is_agreed
        if self.read_jobs:
            told = self.found or f"one NVLink domain has {hostlist.fold(next(iter(domains.values())))}"
            self.warnings.append(
                f"Slurm does not use the fabric's topology yet: {told}. Set `slurm_topology: generate` to schedule by "
                "it, or `slurm_topology: none` to end this notice."
            )
        return not self.read_jobs

    def of_idle_domains(self, old: Peers, wanted: Peers, records: Records, jobs: Jobs | None) -> Iterator[str]:
        """New peers restart a domain's daemons, which would break its jobs. A peer that is gone does no harm."""
        for domain, names in topology.domains(records).items():
            if domain not in old:
                yield domain
            elif not set(wanted[domain]) <= set(old[domain]):
                if jobs is not None and jobs.nodes.isdisjoint(names):
                    yield domain
                else:
                    self.warnings.append(
                        f"IMEX learns of the new nodes among {hostlist.fold(names)} only when that NVLink domain runs "
                        "no jobs, and they take none till then. Drain it, and run site.yml again."
                    )

    def imex_peers(self, records: Records, is_wanted: bool) -> Peers:
        old = self.old.get("imex_peers", {}) if self.old else {}
        domains = topology.domains(records) if is_wanted else {}
        wanted = {domain: sorted(records[name]["address"] for name in names) for domain, names in domains.items()}
        if wanted == old or not self.read_jobs:
            return wanted
        jobs = self.read_jobs()
        if bool(old) != bool(wanted) and (jobs is None or jobs.partitions):
            self.warnings.append(
                f"IMEX is switched {'on' if wanted else 'off'} by the first run that finds the queue empty, because a "
                "new SwitchType can lose jobs."
            )
            return old
        changing = set(self.of_idle_domains(old, wanted, records, jobs)) if wanted else set()
        return {domain: wanted[domain] if domain in changing else old[domain] for domain in wanted}

    def settled(self, cluster: ClusterRecord, records: Records) -> ClusterRecord:
        result = cluster.copy()
        result.pop("follows_fabric", None)
        result.pop("imex_peers", None)
        if follows := self.follows(cluster, records):
            result["follows_fabric"] = True
        has_own_switch = "switchtype" in config_files.cluster_settings(cluster["slurm_conf"])
        if peers := self.imex_peers(records, follows and cluster.get("wants_imex", True) and not has_own_switch):
            result["imex_peers"] = peers
        return result
