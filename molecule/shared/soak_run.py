"""One run of the property test: its rounds, its counts, and its requests to the product."""

import json
from collections import Counter
from contextlib import contextmanager

import soak_model as model
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test
from jobs_site import INVENTORY, NODES, RECORDS, directly, empty_the_queue
from soak_changes import POLICY, START
from soak_machine import Machine
from support import root

RULES_PER_ROUND = 25


class Soak:
    def __init__(self, steps, off=(), inventory=INVENTORY, steps_between_slow_ones=80):
        """A playbook or a crash takes as long as many other steps."""
        self.inventory, self.steps_between_slow_ones = inventory, steps_between_slow_ones
        self.has_backup = "backup" in root("scontrol ping")
        self.steps, self.off, self.done, self.last_slow_step, self.counts = steps, list(off), 0, 0, Counter()
        self.failure = None
        self.records = {name: json.loads(root(f"cat {RECORDS}/nodes/{name}.json")) for name in NODES}

    def request(self, wanted):
        nodes = []
        for name, own in wanted["nodes"].items():
            record = {key: value for key, value in self.records[name].items() if key != "format"}
            settings = {key: value for key, value in own.items() if key != "is_compute"}
            nodes.append(
                {**record, "wanted": record["wanted"] | settings, **({} if own["is_compute"] else {"found": {}})}
            )
        cluster = {key: wanted[key] for key in ("slurm_conf", "partitions")}
        return {"cluster": cluster, "nodes": nodes, **{key: wanted[key] for key in POLICY}, "off": self.off}

    def settle(self, wanted):
        """The next plain run, which must change nothing."""
        computes = [name for name, own in wanted["nodes"].items() if own["is_compute"]]
        for name in root("sinfo --noheader --Node --states=UNKNOWN,NO_RESPOND,DOWN --format=%N | sort -u").split():
            model.restart_slurmd(name)
        answer = directly(**self.request(wanted), awaited=computes)
        assert answer.get("changed") is False, answer

    def start_afresh(self, wanted=START):
        empty_the_queue()
        assert "refusal" not in (answer := directly(**self.request(wanted))), answer
        # Jobs whose loss was accepted stay active in the database.
        if "Runaway jobs are" in root("yes | sacctmgr show runawayjobs"):
            self.counts["runaway jobs ended"] += 1
            directly(**self.request(wanted))
        self.settle(wanted)

    @contextmanager
    def until_a_failure(self):
        """Hypothesis would replay a failure, on a cluster that has moved on, and report only that it is flaky."""
        try:
            yield
        except AssertionError as failure:
            self.failure = failure

    def run(self, first_seed):
        options = settings(
            # The first is the simplest, and later ones would be mutations of the second.
            max_examples=2,
            stateful_step_count=RULES_PER_ROUND,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        number = first_seed
        while self.done < self.steps:
            print(f"seed {number}")
            run_state_machine_as_test(seed(number)(lambda: Machine(self)), settings=options)
            if self.failure:
                raise self.failure
            number += 1
        print(f"{self.done} steps: {dict(sorted(self.counts.items()))}")
