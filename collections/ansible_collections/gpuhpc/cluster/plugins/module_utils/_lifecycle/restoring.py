"""Unpacks a controller's backup on a fresh host."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .._base import file_set, hostlist
from .._base.errors import ClusterError
from .._base.records import CLUSTER_FORMAT, RecordStore
from .._base.runner import run
from .._failover import failover_proof, mirror
from .._failover.pair import Member
from .._slurm import host_slurm, recovery
from .._slurm.slurmctld import Slurmctld
from .._slurm_conf import controllers
from .backups import MANIFEST, TAR_SECONDS, inside, read_manifest


class NodesJobs(NamedTuple):
    running: Collection[str] = ()
    # All that the nodes' logs tell of.
    started: Collection[str] = ()
    may_end: bool = False


def surviving_pair(manifest: Mapping[str, Any]) -> Member | None:
    """If the shared storage has outlived the primary, its state and records are newer than the archive's."""
    if not (folder := manifest.get("shared_folder")):
        return None
    failover_proof.describe(Path(folder))
    return Member(Path(folder), False, "") if Path(folder, controllers.STATE, "clustername").exists() else None


def raise_job_ids(manifest: Mapping[str, Any], jobs: NodesJobs, margin: int) -> list[str]:
    """Returns what to tell the admin."""
    seen = {*map(int, jobs.running), *map(int, jobs.started)}
    next_id = manifest.get("next_job_id")
    first = max([next_id or 0, *seen, *map(int, manifest["running_jobs"])]) + margin
    lines = []
    if first < controllers.LAST_JOB_ID:
        store = RecordStore()
        cluster = {**CLUSTER_FORMAT.read(store.cluster_path), "first_job_id": first}
        file_set.write_together({store.cluster_path: CLUSTER_FORMAT.serialize(cluster)})
        lines.append(f"new jobs get ids from {first} on, {margin} above the last one known")
    lost = {job for job in seen if next_id and job >= next_id} | set(
        map(int, set(jobs.running) - {*manifest["running_jobs"]})
    )
    if lost:
        spans = ",".join(hostlist.ranges(list(map(str, sorted(lost)))))
        lines.append(f"the jobs {spans} started after the backup, which does not know that")
    return [*lines, "jobs that were submitted after the backup and had not started are lost too, and unknown"]


def restore(archive: Path, jobs: NodesJobs, margin: int, check_mode: bool) -> dict[str, Any]:
    manifest, marker = read_manifest(archive), recovery.read()
    if host_slurm.configuration() and not marker:
        raise ClusterError("This controller has a cluster, which a restore would overwrite. Use a fresh host.")
    survivor = surviving_pair(manifest)
    unknown = sorted(set(jobs.running) - set(manifest["running_jobs"]), key=int)
    if unknown and not (survivor or jobs.may_end):
        raise ClusterError(
            f"The nodes run jobs that started after the backup, and slurmctld would end them: {', '.join(unknown)}. "
            "Wait until they have ended, or consent with -e restore_end_jobs=true."
        )
    is_done = bool(marker and marker["is_complete"] and Slurmctld().is_running())
    if check_mode or is_done:
        return {"changed": not is_done, "summary": []}
    recovery.write("playbooks/restore.yml", manifest["kept"], is_complete=False)
    left_out = [MANIFEST, *([survivor.folder] if survivor else [])]
    command = ["tar", "--extract", "--numeric-owner", "--directory=/", "--anchored"]
    run([*command, *(f"--exclude={inside(path)}" for path in left_out), f"--file={archive}"], timeout=TAR_SECONDS)
    if survivor and (newest := mirror.read(survivor)):
        mirror.install(newest["files"])
    kept = [f"the jobs and records in {survivor.folder} kept, which are newer than the backup"] if survivor else []
    summary = kept or raise_job_ids(manifest, jobs, margin)
    recovery.write("playbooks/restore.yml", manifest["kept"], is_complete=True)
    return {"changed": True, "summary": summary}
