"""The one step that changes a cluster's configuration: merge records, spare jobs, install, load or roll back."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._base import file_set, hostlist
from .._base.errors import ClusterError
from .._base.file_set import FileSet
from .._base.record_types import ClusterRecord, Found, HostRecord
from .._base.records import CLUSTER_FORMAT, HOST_FORMAT, RecordStore
from .._failover import state_move
from .._slurm import change_guards, job_updates, missed_changes
from .._slurm.change_guards import differing, reshaped_nodes
from .._slurm.slurmctld import Slurmctld
from .._slurm_conf import (
    change_summary,
    cluster_addresses,
    conf_text,
    config_files,
    hardware,
    job_submit,
    node_lines,
    node_manifest,
    partition_lines,
    private_shm,
    topology_conf,
)
from .._slurm_conf.conf_text import Settings
from . import fabric_change

NEED_RESTART = ("SlurmctldHost", "SlurmctldPort", "SlurmdPort", "AuthType", "CredType", "StateSaveLocation")


@dataclass(frozen=True)
class Consent:
    lost_jobs: Sequence[range] = ()
    # Whether queued jobs may stay without a node that suits them, when nodes change or go.
    may_strand: bool = False


class ClusterChange:
    def __init__(
        self, store: RecordStore, conf_dir: Path, slurm: Slurmctld, check_mode: bool, consent: Consent | None = None
    ) -> None:
        self.store, self.conf_dir, self.slurm, self.check_mode = store, conf_dir, slurm, check_mode
        self.consent = consent or Consent()
        # Off for a caller that only asks whether anything differs.
        self.reviews_jobs = True
        self.review_warnings: list[str] = []
        self.has_rehearsed = False
        self.old_cluster = store.read_cluster()
        self.old_extra_files = self.old_cluster["extra_files"] if self.old_cluster else {}
        self.old_records = store.read_nodes()
        self.old_settings = conf_text.file_settings(file_set.read(conf_dir / "slurm.conf") or "")
        self.records = dict(self.old_records)
        self.alarms: dict[str, str] = {}
        self.pending: set[str] = set()
        self.private_nodes = private_shm.nodes_in(file_set.read(conf_dir / private_shm.NAME))
        # They must be idle for it: a running job's new steps would look for a namespace that the job lacks.
        self.switching: set[str] = set()
        # Busy nodes that keep their /dev/shm as it is, and take every other change.
        self.unswitched: set[str] = set()
        self.drained: set[str] = set()
        self.was_drained: set[str] = set()
        self.old_shapes = change_guards.configured_shapes(self.old_settings)
        self.fabric = fabric_change.FabricChange(
            self.old_cluster, conf_dir, slurm.jobs if self.state_folder() else None
        )

    def state_folder(self) -> Path | None:
        """StateSaveLocation, or None until slurmctld has run."""
        folder = conf_text.value_of(self.old_settings, "StateSaveLocation")
        return Path(folder) if folder and Path(folder, "clustername").exists() else None

    def merge(self, incoming: list[HostRecord], accept_hardware: Collection[str]) -> None:
        for record in incoming:
            name = record["name"]
            accept = name in accept_hardware or record["inventory_name"] in accept_hardware
            old: Found = self.old_records[name]["found"] if name in self.old_records else {}
            found, alarm = hardware.reconcile(old, record["found"], accept)
            self.records[name] = {**record, "found": found}
            if alarm:
                self.alarms[name] = alarm

    def refuse_to_split(self, new_settings: Settings, in_run: Collection[str], busy: Collection[str] | None) -> None:
        """A node that is absent, silent and idle loses nothing. It takes no jobs until a run reaches it."""
        keys = differing(self.old_settings, new_settings, change_guards.SHARED_BY_ALL_HOSTS)
        if keys and (absent := self.old_shapes.keys() & self.records.keys() - set(in_run)):
            states = {} if busy is None else self.slurm.nodes()
            in_use = [name for name in absent if busy is None or name in busy or not states[name].registration_problem]
            change_guards.refuse_to_cut_off(keys, in_use)

    def spare_jobs(self, new_settings: Settings, in_run: Collection[str]) -> None:
        """Keeps the old line of each busy node. Our lock does not stop the scheduler: drain, then look again."""
        jobs = self.slurm.jobs()
        # The one change of StateSaveLocation that loses no job, because the state goes along.
        moved = ["StateSaveLocation"] if state_move.between(self.old_settings, new_settings) else []
        change_guards.refuse_harm(self.old_settings, new_settings, jobs, moved)
        self.refuse_to_split(new_settings, in_run, None if jobs is None else jobs.nodes)
        new_shapes = change_guards.configured_shapes(new_settings)
        unrecorded = self.old_shapes.keys() - self.old_records.keys()
        reshaped = reshaped_nodes(self.old_records, self.records)
        reshaped |= {name for name in unrecorded if self.old_shapes[name] != new_shapes.get(name)}
        idle = set() if jobs is None else (reshaped | self.switching) - jobs.nodes
        if idle and not self.check_mode:
            self.drained = idle
            self.was_drained = {name for name, state in self.slurm.nodes().items() if "DRAIN" in state.flags}
            self.slurm.drain(idle, "changing its definition")
            jobs = self.slurm.jobs()
            idle = set() if jobs is None else idle - jobs.nodes
        self.pending, self.unswitched = reshaped - idle, self.switching - reshaped - idle
        for name in self.unswitched:
            self.records[name] = private_shm.switched(self.records[name], name in self.private_nodes)
        if stuck := self.pending - (self.old_records.keys() & self.records.keys()):
            raise ClusterError(f"{hostlist.fold(stuck)} may be running jobs, which this would end. Wait for them.")
        for name in self.pending:
            self.records[name] = self.old_records[name]

    @contextmanager
    def jobs_reviewed(self, cluster: ClusterRecord, files: Mapping[str, str], changes: FileSet) -> Iterator[None]:
        loaded_conf = file_set.read(self.store.reload_marker)
        loads_files = loaded_conf is not None or any(path.parent == self.conf_dir for path in changes.after)
        if not (loads_files and self.reviews_jobs and self.state_folder()):
            yield
            return
        # An unchanged run need not compile it.
        from . import job_review

        old_files = {
            name: text
            for name in {*files, *self.old_extra_files, private_shm.NAME, topology_conf.NAME}
            if (text := file_set.read(self.conf_dir / name))
        }
        old_files["slurm.conf"] = loaded_conf or old_files["slurm.conf"]
        old = job_review.Side.of(old_files, self.old_cluster or cluster, self.old_records)
        review = job_review.JobReview(
            self.slurm, self.conf_dir, old, job_review.Side.of(files, cluster, self.records), self.check_mode
        )
        may_strand = self.consent.may_strand and bool(reshaped_nodes(self.old_records, self.records))
        with review.passed(self.consent.lost_jobs, may_strand):
            self.review_warnings, self.has_rehearsed = review.warnings, review.has_rehearsed
            yield

    def install(self, changes: FileSet, new_settings: Settings) -> str:
        """Returns what slurmctld needed: nothing, reconfigure or restart."""
        marker = self.store.reload_marker
        files_change = any(path.parent == self.conf_dir for path in changes.after)
        was_running = self.slurm.is_running()
        must_load = files_change or bool(self.drained) or marker.exists() or not was_running
        restart = bool(differing(self.old_settings, new_settings, NEED_RESTART))
        action = "nothing" if not must_load else "restart" if restart or not was_running else "reconfigure"
        if must_load and (folder := self.state_folder()):
            change_guards.refuse_full_disk(folder)
        if move := state_move.between(self.old_settings, new_settings):
            move.refuse_to_replace()
        if self.check_mode:
            return action
        if must_load and not marker.exists():
            file_set.write_together({marker: file_set.read(self.conf_dir / "slurm.conf") or ""})
        if not move:
            changes.install()
        if must_load:
            try:
                if move:
                    move.begin()
                    changes.install()
                self.slurm.load(new_settings, restart)
            except ClusterError as error:
                changes.restore()
                if was_running:
                    self.slurm.load(self.old_settings, restart)
                    marker.unlink()
                raise ClusterError(f"{error} The previous files are back; correct the setting and run again.") from None
            marker.unlink()
        if move:
            move.finish()
        return action

    def has_our_submit_script(self) -> bool:
        return (file_set.read(self.conf_dir / job_submit.SCRIPT) or "").startswith(job_submit.HEADER)

    def refuse_to_overwrite_submit_script(self) -> None:
        path = self.conf_dir / job_submit.SCRIPT
        if path.exists() and job_submit.SCRIPT not in self.old_extra_files:
            raise ClusterError(
                f"The cluster needs {path}, and someone else's is there. Put its text in slurm_extra_files under that "
                "name, and both will run."
            )

    def keep_queued_jobs_off_slices(self, cluster: ClusterRecord) -> list[str]:
        """Passes queued jobs through the new job_submit.lua, while the changed nodes are still drained."""
        sliced = [node for node in node_lines.compute_nodes(self.records).values() if node.slice_types]
        partitions = [each.name for each in partition_lines.parse(cluster["partitions"]) if each.members(sliced)]
        refused = job_updates.resubmit_untyped(partitions) if partitions else []
        return (
            [f"Some of the queued jobs {','.join(refused)} name no GPU type, and may get a slice."] if refused else []
        )

    def file_changes(self, cluster: ClusterRecord, files: Mapping[str, str]) -> FileSet:
        # Records come first: a slurm.conf without them would look like someone else's cluster.
        wanted: dict[Path, str | None] = {self.store.cluster_path: CLUSTER_FORMAT.serialize(cluster)}
        wanted.update({self.store.node_path(name): None for name in self.old_records})
        wanted.update(
            {self.store.node_path(name): HOST_FORMAT.serialize(record) for name, record in self.records.items()}
        )
        # Slurm refuses a job that excludes a node which it does not know.
        nodes = {name for name, record in self.records.items() if record["found"]}
        missed = {who: names & nodes for who, names in missed_changes.read(self.store).items()}
        wanted.update(missed_changes.as_file(self.store, missed))
        wanted.update({self.conf_dir / name: None for name in self.old_extra_files})
        if self.has_our_submit_script():
            wanted.update({self.conf_dir / name: None for name in (job_submit.SCRIPT, job_submit.SITES_SCRIPT)})
        elif job_submit.SCRIPT in files.keys() - cluster["extra_files"].keys():
            self.refuse_to_overwrite_submit_script()
        namespaces = self.conf_dir / private_shm.NAME
        if (file_set.read(namespaces) or "").startswith(private_shm.HEADER):
            wanted[namespaces] = None
        elif namespaces.exists() and private_shm.NAME in files.keys() - {
            *cluster["extra_files"],
            *self.old_extra_files,
        }:
            raise ClusterError(
                f"slurm_private_shm needs {namespaces}, and someone else's is there. Remove that, or "
                "set the variable to false."
            )
        if fabric_change.is_our_file(self.conf_dir):
            wanted[self.conf_dir / topology_conf.NAME] = None
        wanted.update({self.conf_dir / name: content for name, content in files.items()})
        return FileSet(wanted)

    def warnings(self, cluster: ClusterRecord) -> list[str]:
        nodes = node_lines.compute_nodes(self.records)
        partitions = partition_lines.parse(cluster["partitions"])
        used = {node.name for partition in partitions for node in partition.members(nodes.values())}
        notes = [
            (
                self.pending,
                "may be running jobs, so the changed definition is pending. playbooks/maintain.yml applies it.",
            ),
            (
                self.unswitched,
                "may be running jobs, so slurm_private_shm waits until a run finds it idle, or for maintain.yml.",
            ),
            (nodes.keys() - used, "is in no partition and gets no jobs. Add one of its groups to slurm_partitions."),
        ]
        return [f"{hostlist.fold(names)} {text}" for names, text in notes if names] + self.fabric.warnings

    def summary(self, changes: FileSet, slurm_conf: str, action: str) -> list[str]:
        lines = change_summary.describe(self.old_settings, conf_text.file_settings(slurm_conf))
        derived = ("slurm.conf", node_manifest.NAME)
        if others := [path.name for path in changes.after if path.parent == self.conf_dir and path.name not in derived]:
            lines.append(f"{', '.join(others)} changed")
        lines += fabric_change.moved_cables(self.old_records, self.records)
        if (changes.after.get(self.conf_dir / topology_conf.NAME) or "").startswith(topology_conf.HEADER):
            lines.append(f"topology: {self.fabric.found}")
        if action != "nothing":
            lines.append("slurmctld reconfigured" if action == "reconfigure" else "slurmctld restarted")
        lines += [f"{name} drained: {alarm}" for name, alarm in self.alarms.items()]
        return lines or ["the cluster's records brought up to date"]

    def replace_partitions(self, partitions: dict[str, Any]) -> dict[str, Any]:
        return self.apply(self.old_cluster and {**self.old_cluster, "partitions": partitions}, [], ())

    def apply(
        self,
        cluster: ClusterRecord | None,
        incoming: list[HostRecord],
        accept_hardware: Collection[str],
        removed: Collection[str] = (),
    ) -> dict[str, Any]:
        cluster = cluster or self.old_cluster
        if cluster is None:
            raise ClusterError("The controller is not set up yet. Include it in the first run, without --tags.")
        self.merge(incoming, accept_hardware)
        self.records = {name: record for name, record in self.records.items() if name not in removed}
        change_guards.refuse_to_drop(self.old_shapes.keys() - self.records.keys() - set(removed))
        reshaped = reshaped_nodes(self.old_records, self.records)
        if self.old_cluster and "first_job_id" in self.old_cluster:
            cluster = {**cluster, "first_job_id": self.old_cluster["first_job_id"]}
        cluster = self.fabric.settled(cluster, self.records)
        files = config_files.render(cluster, self.records)
        differing_shm = self.private_nodes ^ private_shm.nodes_in(files.get(private_shm.NAME))
        self.switching = differing_shm & self.old_shapes.keys() & self.records.keys()
        settings = conf_text.file_settings(files["slurm.conf"])
        changes = self.file_changes(cluster, files)
        try:
            if changes.after:
                self.slurm.check(files, self.conf_dir)
                if self.state_folder():
                    self.spare_jobs(settings, [record["name"] for record in incoming])
            if self.pending or self.unswitched:
                files = config_files.render(cluster, self.records)
                changes = self.file_changes(cluster, files)
            with self.jobs_reviewed(cluster, files, changes):
                action = self.install(changes, settings)
        except ClusterError:
            self.slurm.undrain(self.drained - self.was_drained - self.alarms.keys())
            raise
        is_loaded = action != "nothing"
        changed, warnings = is_loaded or bool(changes.after), self.review_warnings + self.warnings(cluster)
        if not self.check_mode:
            warnings += self.keep_queued_jobs_off_slices(cluster) if is_loaded else []
            for name, alarm in self.alarms.items():
                changed |= self.slurm.drain([name], alarm)
        sources = cluster_addresses.firewall_sources(self.records)
        hosts_lines = cluster_addresses.hosts_lines(self.records)
        return {
            "changed": changed,
            "controller_action": action,
            "rehearsed": self.has_rehearsed,
            "summary": self.summary(changes, files["slurm.conf"], action) if changed else [],
            "diff": changes.diff(),
            "warnings": warnings,
            "files": {name: files[name] for name in config_files.GENERATED_FILES},
            "alarms": self.alarms,
            "reshaped": sorted(reshaped),
            "switching": sorted(self.switching),
            "pending": sorted(self.pending),
            "added": sorted(self.records.keys() - self.old_records.keys()),
            "expected": {name: node_manifest.expected(record["found"]) for name, record in self.records.items()},
            "has_new_sources": bool(set(sources) - set(cluster_addresses.firewall_sources(self.old_records))),
            "controller_address": cluster["controller"]["address"],
            "controller_addresses": [
                each["address"] for each in (cluster["controller"], cluster.get("backup_controller")) if each
            ],
            "imex_addresses": [address for own in cluster.get("imex_peers", {}).values() for address in own],
            "host_count": len(self.records),
            "hosts_lines": hosts_lines,
            "hosts_block": "\n".join(hosts_lines),
            "firewall_sources": sources,
            "job_networks": cluster_addresses.job_networks(self.records),
            "ports": config_files.ports(files["slurm.conf"]),
        }
