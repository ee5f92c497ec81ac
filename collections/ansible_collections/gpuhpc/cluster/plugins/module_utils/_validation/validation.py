"""Runs real jobs as an ordinary user, and judges what they report."""

from __future__ import annotations

import json
import random
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from .._base import hostlist
from .._base.errors import ClusterError
from .._base.record_types import HostRecord
from .._base.runner import attempt
from .._gpu import gpu_types
from .._slurm import reservations
from .._slurm.slurmctld import NodeState
from .._slurm_conf import hardware, node_lines
from . import validation_results
from .validation_results import PASSED, Verdict

PARALLEL_NODES = 16
JOB_MINUTES = 10
QUEUE_SECONDS = 30
SMALL_JOB_MB = 256
NO_TURN = "nodes are busy|Immediate execution impossible"
NOT_ALLOWED = "Too many GPUs for one job|violates accounting/QOS policy|Invalid account|group not permitted"
# After a timeout, slurmstepd prints so many of these lines that they would push out the cause.
PMIX_STATE = r"(?m)^.*pmixp_coll_\w+_log:.*"
# A hardened /tmp runs no programs.
FROM_MEMORY = (
    "import os, sys; memory = os.memfd_create('world'); os.write(memory, open(sys.argv[1], 'rb').read()); "
    "os.execv(f'/proc/self/fd/{memory}', sys.argv[1:])"
)
# Each node compiles its own copy, so no shared folder is needed.
MPI_JOB = (
    'd=$(mktemp -d) && trap \'rm -r "$d"\' EXIT && printf %s "$1" | mpicc -x c -o "$d/world" - && '
    f'MPIR_CVAR_DEBUG_SUMMARY=1 UCX_LOG_LEVEL=info python3 -c "{FROM_MEMORY}" "$d/world" describe'
)
# A launch that is not served hangs.
HANG_MINUTES = 2
# Neither ours, nor among those that Linux hands out by itself.
OTHER_PORTS = range(20000, 29000)


class NoTurnError(ClusterError):
    """Other jobs took the resources first."""


@dataclass(frozen=True)
class Validator:
    user: str
    sources: Mapping[str, str]
    no_kernel_reason: str
    no_mpi_reason: str
    mpi_type: str | None
    # It admits root alone.
    reservation: str | None = None
    no_pmix_reason: str = ""

    def job(self, options: list[str], script: str, *arguments: str) -> str:
        # With a minimum, a partition's shorter time limit does not hold the job back.
        limits = [f"--time={JOB_MINUTES}", "--time-min=1", f"--immediate={QUEUE_SECONDS}"]
        srun = ["srun", f"--job-name={reservations.VALIDATION_JOB}", "--chdir=/", *limits, *options]
        srun += [f"--reservation={self.reservation}"] if self.reservation else []
        as_user = ["runuser", f"--user={self.user}", "--"]
        task = ["bash", "--login", "-c", script, "validate", *arguments]
        # No cap or quota holds root, whose job then works as the user.
        by_root = [*srun, *as_user, "env", "--unset=TMPDIR", *task]
        result = attempt(by_root if self.reservation else [*as_user, *srun, *task], timeout=(JOB_MINUTES + 2) * 60)
        if not result.ok and not self.reservation and re.search(NOT_ALLOWED, result.stderr):
            result = attempt(by_root, timeout=(JOB_MINUTES + 2) * 60)
        if "Unable to allocate resources" in result.stderr and re.search(NO_TURN, result.stderr):
            raise NoTurnError("other jobs took the node")
        if not result.ok:
            complaints = re.sub(PMIX_STATE, "", result.stderr)
            raise ClusterError(" ".join(complaints.split())[-500:] or f"srun ended with status {result.status}")
        return result.stdout

    def report(self, name: str, state: NodeState, gpus: Mapping[str, int], **request: Any) -> dict[str, Any]:
        options = [f"--nodelist={name}", f"--partition={','.join(state.partitions)}", "--nodes=1", "--ntasks=1"]
        options += [f"--gres={gpu_types.gres(gpus)}"] if gpus else [f"--mem={SMALL_JOB_MB}"]
        # Under DefCpuPerGPU, Slurm finds no room for a job with several types.
        options += ["--cpus-per-task=1"] if len(gpus) > 1 else []
        output = self.job(options, 'exec python3 -c "$@"', self.sources["in_job"], json.dumps(request))
        # Login scripts may print first.
        return dict(json.loads(output.splitlines()[-1]))

    def check_node(
        self, name: str, record: HostRecord, state: NodeState, confined: Mapping[str, bool]
    ) -> dict[str, Verdict]:
        checks = (*validation_results.CHECKS, *(["NCCL"] if self.sources.get("nccl") else []))
        row = dict.fromkeys(checks, validation_results.NOT_APPLICABLE)
        applicable = list(
            checks[1:] if record["found"]["detected_gpus"] else ("confinement", *validation_results.JOINT_CHECKS)
        )
        row["registered"] = validation_results.failed(problem) if (problem := state.registration_problem) else PASSED
        if reason := validation_results.unavailable(state):
            return {**row, **dict.fromkeys(applicable, validation_results.not_run(reason))}
        try:
            reports = {0: self.report(name, state, {})}
            node = node_lines.from_record(record)
            if count := node.gpu_count:
                # NCCL cannot join MIG slices.
                nccl = "" if any(hardware.slices(record["found"])) else self.sources.get("nccl", "")
                work: dict[str, Any] = {"cuda_source": self.sources["cuda"], "nccl_source": nccl}
                # Maintenance tries the node, and must not stop at what the cluster's toolkit has always needed.
                work["is_native"] = bool(self.reservation)
                reports[count] = self.report(name, state, node.gpus, **work, run_kernels=not self.no_kernel_reason)
                if count > 1:
                    reports[1] = self.report(name, state, {min(node.slice_types or node.gpus): 1})
                row.update(
                    validation_results.of_gpus(
                        record["found"]["gpus"], reports[1], reports[count], self.no_kernel_reason
                    )
                )
            row["confinement"] = validation_results.of_confinement(reports[0], reports.get(1), confined)
        except ClusterError as error:
            row.update(dict.fromkeys(applicable, verdict_of(error)))
        return row

    def check_mpi(self, options: list[str], size: int) -> Verdict:
        if self.no_mpi_reason:
            return validation_results.not_run(self.no_mpi_reason)
        options = options + ([f"--mpi={self.mpi_type}"] if self.mpi_type else [])
        try:
            output = self.job(options, MPI_JOB, self.sources["mpi"])
        except ClusterError as error:
            return verdict_of(error)
        return validation_results.of_mpi(output, size)

    def check_tasks(self, options: list[str], size: int, *arguments: str) -> Verdict:
        if self.reservation or "across_nodes" not in self.sources:
            return validation_results.not_run("only playbooks/validate.yml tries that")
        program = self.sources["across_nodes"]
        try:
            output = self.job([*options, f"--time={HANG_MINUTES}"], 'exec python3 -c "$@"', program, *arguments)
        except ClusterError as error:
            return verdict_of(error)
        done = output.split().count("done")
        return PASSED if done == size else validation_results.failed(f"{done} of {size} tasks got through")

    def check_together(self, partition: str, names: list[str]) -> dict[str, Verdict]:
        # A world of one proves nothing, so a lone node runs two ranks.
        size = max(len(names), 2)
        options = [f"--partition={partition}", f"--nodelist={hostlist.fold(names)}", f"--nodes={len(names)}"]
        options += [f"--ntasks={size}", "--overcommit"]
        return {
            "MPI": self.check_mpi(options, size),
            "PMIx": validation_results.not_run(self.no_pmix_reason)
            if self.no_pmix_reason
            else self.check_tasks([*options, "--mpi=pmix", "--kill-on-bad-exit"], size, "pmix"),
            "ports": self.check_tasks(options, size, "ports", str(random.choice(OTHER_PORTS)), *names)
            if len(names) > 1
            else validation_results.NOT_APPLICABLE,
        }

    def run(
        self, records: Mapping[str, HostRecord], states: Mapping[str, NodeState], confined: Mapping[str, bool]
    ) -> dict[str, dict[str, Verdict]]:
        names = hostlist.ordered(records)
        with ThreadPoolExecutor(PARALLEL_NODES) as pool:
            rows = dict(zip(names, pool.map(lambda n: self.check_node(n, records[n], states[n], confined), names)))
        free = [name for name in names if not validation_results.unavailable(states[name])]
        untested = set(free)
        for partition in sorted({partition for name in free for partition in states[name].partitions}):
            members = [name for name in free if partition in states[name].partitions]
            if untested.intersection(members):
                joint = self.check_together(partition, members)
                for name in untested.intersection(members):
                    rows[name].update(joint)
                untested.difference_update(members)
        return rows


def verdict_of(error: ClusterError) -> Verdict:
    return (
        validation_results.not_run(str(error))
        if isinstance(error, NoTurnError)
        else validation_results.failed(str(error))
    )
