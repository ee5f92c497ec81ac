"""The module slurm_cluster: keep the node records, and write and load Slurm's configuration."""

from __future__ import annotations

from contextlib import nullcontext
from pathlib import Path
from typing import Any

from .._base.records import RecordStore
from .._slurm import job_losses
from .._slurm.slurmctld import NoSlurmctld, Slurmctld
from .._slurm_conf import installed_conf
from .cluster_change import ClusterChange, Consent

CLUSTER = {
    **{key: {"type": "dict", "required": True} for key in ("controller", "base_files", "partitions")},
    **{key: {"type": "dict", "default": {}} for key in ("slurm_conf", "cgroup_conf", "extra_files")},
    "backup_controller": {"type": "dict"},
    "topology": {"type": "str", "choices": ["auto", "generate", "none"], "default": "auto"},
    "wants_imex": {"type": "bool", "default": True},
}
OPTIONS: dict[str, Any] = {
    "nodes": {"type": "list", "elements": "dict", "default": []},
    "cluster": {"type": "dict", "options": CLUSTER},
    "partitions": {"type": "dict"},
    "accept_hardware": {"type": "list", "elements": "str", "default": []},
    "accept_job_loss": {"type": "list", "elements": "str", "default": []},
    "strand_jobs": {"type": "bool", "default": False},
    "preview": {"type": "bool", "default": False},
}


def apply(module: Any) -> dict[str, Any]:
    options = module.params
    request = (options["cluster"], options["nodes"], options["accept_hardware"])
    if options["preview"]:
        empty = Path(module.tmpdir, "empty")
        result = ClusterChange(RecordStore(empty), empty, NoSlurmctld(), check_mode=True).apply(*request)
        return {**result, "changed": False}
    store = RecordStore()
    with nullcontext() if module.check_mode else store.locked():
        consent = Consent(job_losses.parse_ids(options["accept_job_loss"]), options["strand_jobs"])
        change = ClusterChange(store, installed_conf.FOLDER, Slurmctld(), module.check_mode, consent)
        change.reviews_jobs = not getattr(module, "is_survey", False)
        if options["partitions"] is not None:
            return change.replace_partitions(options["partitions"])
        return change.apply(*request)
