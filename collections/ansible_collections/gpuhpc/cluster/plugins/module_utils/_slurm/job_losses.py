"""Refuses a change that would lose jobs, unless the admin has accepted the loss of those very jobs."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .._base import hostlist
from .._base.errors import ClusterError
from .jobs import Job

VARIABLE = "slurm_accept_job_loss"
SPAN = re.compile(r"([0-9]{1,10})(?:-([0-9]{1,10}))?")
MOST_SETTINGS_NAMED = 8


class Loss(NamedTuple):
    job: Job
    # As in "would vanish".
    fate: str
    # The job would stay in the queue, and could run again after another change.
    is_stranded: bool = False


def parse_ids(items: Iterable[str]) -> list[range]:
    spans = []
    for item in filter(None, (word for text in items for word in re.split(r"[,\s]+", str(text)))):
        if not (match := SPAN.fullmatch(item)):
            raise ClusterError(f"{VARIABLE} has {item!r:.80}. Give job ids and ranges of them, as in 41,50-52.")
        spans.append(range(int(match[1]), int(match[2] or match[1]) + 1))
    return spans


def fold_ids(jobs: Iterable[Job]) -> str:
    return ",".join(hostlist.ranges(sorted({job.id for job in jobs}, key=int)))


def is_accepted(job: Job, accepted: Sequence[range]) -> bool:
    return any(int(job.id) in span for span in accepted)


def describe(losses: Iterable[Loss]) -> list[str]:
    """One line for each fate, with each user's jobs."""
    groups: dict[str, dict[str, list[Job]]] = defaultdict(lambda: defaultdict(list))
    for loss in losses:
        groups[loss.fate][loss.job.user].append(loss.job)
    return [
        f"{' and '.join(f'{fold_ids(jobs)} of {user}' for user, jobs in by_user.items())} {fate}"
        for fate, by_user in groups.items()
    ]


def refuse(losses: Iterable[Loss], accepted: Sequence[range], settings: Sequence[str]) -> list[str]:
    """Returns warnings of the losses that are accepted. Each job counts once, with the first fate given."""
    first: dict[str, Loss] = {}
    for loss in losses:
        first.setdefault(loss.job.id, loss)
    if all(is_accepted(loss.job, accepted) for loss in first.values()):
        return [f"As accepted, the jobs {line}." for line in describe(first.values())]
    more = len(settings) - MOST_SETTINGS_NAMED
    named = "; ".join(settings[:MOST_SETTINGS_NAMED]) + (f"; and {more} more" if more > 0 else "")
    ids = fold_ids(loss.job for loss in first.values())
    lines = [
        f"This change would lose jobs, so it was not made: {named}.",
        *(f"- The jobs {line}." for line in describe(first.values())),
        f"Keep the setting, or wait until they have ended, or accept their loss with -e {VARIABLE}={ids}",
    ]
    raise ClusterError("\n".join(lines), lost_jobs=ids)
