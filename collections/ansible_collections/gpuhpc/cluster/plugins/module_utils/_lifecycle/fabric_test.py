"""The module fabric_test: run an all-reduce between pairs of idle nodes, and name the slow nodes."""

from __future__ import annotations

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from .._base import hostlist
from .._base.errors import ClusterError
from .._base.record_types import HostRecord
from .._fabric import pair_rounds
from .._fabric.pair_rounds import Pair, Rates
from .._slurm.slurmctld import NodeState, Slurmctld
from .._slurm_conf import hardware, topology
from .._validation import validation, validation_results
from .._validation.validation import NoTurnError, Validator
from . import node_validation
from .readiness import UNLISTED

OPTIONS: dict[str, Any] = {
    "user": {"type": "str", "default": ""},
    "hosts": {"type": "list", "elements": "str"},
    "sources": {"type": "dict", "required": True},
    "no_nccl_reason": {"type": "str", "default": ""},
    "mpi_type": {"type": "str"},
    "percent": {"type": "int", "default": 70},
}
# Each holds an srun here, which takes a few of SrunPortRange's ports.
PARALLEL_PAIRS = 256
# Each node compiles its own copy. A login shell has the modules of CUDA and MPI.
JOB = 'd=$(mktemp -d) && trap \'rm -r "$d"\' EXIT && {compile} && python3 -c "{runner}" "$d/rate"'
MPI_JOB = JOB.format(compile='printf %s "$1" | mpicc -O2 -x c -o "$d/rate" -', runner=validation.FROM_MEMORY)
NCCL_JOB = JOB.format(
    compile='{ module load nccl 2> /dev/null; export NCCL_COMM_ID="$2"; } && printf %s "$1" > "$d/rate.cu" && '
    'nvcc -o "$d/rate" "$d/rate.cu" -lnccl',
    runner=validation.FROM_MEMORY,
)


def kind(record: HostRecord, state: NodeState) -> str:
    """Nodes of one kind should be equally fast, and can share a job."""
    found = record["found"]
    rails = sum(port["is_rail"] for port in found.get("ports", []))
    return json.dumps(
        [found["pci_gpus"], any(hardware.slices(found)), rails, found.get("nvlink_domain"), state.partitions[0]]
    )


class PairJobs:
    def __init__(self, options: Mapping[str, Any], records: Mapping[str, HostRecord], partition: str) -> None:
        self.options, self.records, self.partition = options, records, partition
        self.validator = Validator(node_validation.job_user(options["user"]), options["sources"], "", "", None)
        found = next(iter(records.values()))["found"]
        # NCCL cannot join MIG instances.
        self.gpus = 0 if options["no_nccl_reason"] or any(hardware.slices(found)) else len(found["gpus"])
        self.errors: dict[Pair, str] = {}

    def rate(self, pair: Pair) -> float | None:
        request = [f"--partition={self.partition}", f"--nodelist={','.join(pair)}", "--nodes=2", "--ntasks=2"]
        request += ["--exclusive", "--kill-on-bad-exit", f"--time={2 * validation.HANG_MINUTES}"]
        try:
            if self.gpus:
                # Slurm gives the first task to the node that comes first in its own order.
                meeting = (
                    f"{self.records[hostlist.ordered(pair)[0]]['address']}:{random.choice(validation.OTHER_PORTS)}"
                )
                request.append(f"--gres=gpu:{self.gpus}")
                output = self.validator.job(request, NCCL_JOB, self.options["sources"]["nccl"], meeting)
            else:
                request += [f"--mpi={self.options['mpi_type']}"] if self.options["mpi_type"] else []
                output = self.validator.job(request, MPI_JOB, self.options["sources"]["mpi"])
        except ClusterError as error:
            self.errors[pair] = str(error)
            return None if isinstance(error, NoTurnError) else 0
        return min(map(float, re.findall(r"^all-reduce: (\S+) GB/s$", output, re.MULTILINE)), default=0)

    def measure(self, queues: list[list[Pair]]) -> Rates:
        with ThreadPoolExecutor(PARALLEL_PAIRS) as pool:
            done = pool.map(lambda pairs: [(pair, self.rate(pair)) for pair in pairs], queues)
            return {pair: rate for own in done for pair, rate in own if rate is not None}


def round_lines(number: int, rates: Rates) -> Iterator[str]:
    for (first, second), rate in rates.items():
        yield f"  round {number}: {first} and {second}: {f'{rate:.3g} GB/s' if rate else 'failed'}"


def try_kind(
    options: Mapping[str, Any], records: Mapping[str, HostRecord], partition: str
) -> tuple[list[str], dict[str, str]]:
    """Returns the report's lines, and what is wrong with each node that failed."""
    jobs, tree = PairJobs(options, records, partition), topology.tree(records)
    # Pairs under one leaf do not compete for its uplinks.
    names = [name for leaf in tree.groups for name in leaf.nodes] if tree else hostlist.ordered(records)
    rounds = pair_rounds.run(names, jobs.measure, options["percent"])
    rates = {pair: rate for each in rounds for pair, rate in each.items()}
    has_gpus = bool(records[names[0]]["found"]["gpus"])
    why_mpi = f", because {options['no_nccl_reason']}" if has_gpus and options["no_nccl_reason"] else ""
    lines = [f"{hostlist.fold(names)}, by {'NCCL' if jobs.gpus else 'MPI'}{why_mpi}:"]
    lines += [line for number, each in enumerate(rounds, 1) for line in round_lines(number, each)]
    lines += [f"  {' and '.join(pair)}: {error}" for pair, error in jobs.errors.items()]
    lines += ["  Two nodes have no other pair to be compared with."] * (len(names) == 2)
    failures = {
        name: "its all-reduce fails" for pair, rate in rates.items() if not any(rates.values()) for name in pair
    }
    for name, rate in pair_rounds.slow_nodes(rates, options["percent"]).items():
        slow = f"its all-reduce reaches {rate:.3g} GB/s, and that of its peers {pair_rounds.usual(rates):.3g}"
        failures[name] = slow if rate else "its all-reduce fails"
    return lines, failures


def apply(module: Any) -> dict[str, Any]:
    options, states = module.params, Slurmctld().nodes()
    kinds: dict[str, dict[str, HostRecord]] = defaultdict(dict)
    left_out = defaultdict(list)
    records = node_validation.chosen_records(options["hosts"])
    for name, record in records.items():
        if reason := validation_results.unavailable(states.get(name, UNLISTED)):
            left_out[reason].append(name)
        else:
            kinds[kind(record, states[name])][name] = record
    left_out["no other idle node is like it"] = [name for own in kinds.values() if len(own) == 1 for name in own]
    tried = [own for own in kinds.values() if len(own) > 1]
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda own: try_kind(options, own, states[next(iter(own))].partitions[0]), tried))
    lines = [line for own, _failures in results for line in own]
    lines += [f"{hostlist.fold(names)} was not tested: {reason}." for reason, names in left_out.items() if names]
    slow = {records[name]["inventory_name"]: text for _lines, own in results for name, text in own.items()}
    return {"changed": False, "report": [*lines, *(f"{name}: {text}." for name, text in slow.items())], "slow": slow}
