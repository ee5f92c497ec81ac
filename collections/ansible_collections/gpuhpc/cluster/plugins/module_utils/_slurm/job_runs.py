"""A job's present run, and the notes that we keep of its earlier ones in its AdminComment, where no user can write."""

from __future__ import annotations

import re
from typing import NamedTuple

from .._base.runner import run
from .jobs import node_names

FIELDS = ("JobID", "JobArrayID", "State", "Reason", "RestartCnt", "BatchFlag", "Requeue", "NodeList", "admin_comment")
REQUEUED, STOPPED, LEFT = "was requeued", "did not begin", "was not requeued"
# The hook 05-restart reads these too.
NOTE = re.compile(rf"gpuhpc: run (\d+) ({REQUEUED}|{STOPPED}|{LEFT})")
SEPARATOR = " | "
# Not CONFIGURING: such a job waits for its node to boot.
STARTED = ("RUNNING", "SUSPENDED", "STOPPED")


class JobRun(NamedTuple):
    id: str
    # As scontrol takes it: an array's own id would mean all its tasks, and a heterogeneous job has one for all parts.
    label: str
    state: str
    reason: str
    number: int
    may_requeue: bool
    nodes: tuple[str, ...]
    comment: str

    @property
    def fates(self) -> dict[int, str]:
        return {int(number): fate for number, fate in NOTE.findall(self.comment)}

    @property
    def was_put_back(self) -> bool:
        return self.fates.get(self.number - 1) in (REQUEUED, STOPPED)

    def note(self, fate: str, details: str) -> None:
        text = SEPARATOR.join(filter(None, (self.comment, f"gpuhpc: run {self.number} {fate}{details}")))
        run(["scontrol", "update", f"JobId={self.label}", f"AdminComment={text}"])


def parse(listing: str) -> list[JobRun]:
    jobs = []
    for row in (line.split("|", len(FIELDS) - 1) for line in listing.splitlines()):
        # An admin's comment may have several lines.
        if len(row) == len(FIELDS) and row[0].isdecimal() and row[4].isdecimal():
            job, label, state, reason, restarts, is_batch, requeues, nodes, comment = row
            may_requeue = "0" not in (is_batch, requeues)
            comment = "" if comment == "(null)" else comment
            facts = (state, reason, int(restarts) + 1, may_requeue, node_names(nodes), comment)
            jobs.append(JobRun(job, label.partition("+")[0], *facts))
    return jobs


def read(*filters: str) -> list[JobRun]:
    """The jobs that have not ended."""
    columns = ":|,".join(FIELDS) + ":"
    return parse(run(["squeue", "--all", "--array", "--noheader", f"--Format={columns}", *filters]))


def on_node(name: str) -> list[JobRun]:
    return [job for job in read(f"--nodelist={name}") if job.state != "PENDING"]
