"""A rehearsal with a long queue, against a restart of slurmctld with that queue."""

from statistics import median

from .. import commands, hosts
from ..commands import LabError
from .timing import Ratio, report

SITE = "jobs"
INVENTORY = f"molecule/{SITE}/inventory"
QUEUED_JOBS = 20_000
ROUNDS = 3
# Twenty requests, as from a few users' sweeps.
SUBMIT = (
    f"cd / && seq {QUEUED_JOBS} | runuser -u demo -- xargs -P 2 -n 1 sh -c "
    "'exec sbatch --quiet --hold --time=$(($0 % 10 + 1)) --gres=gpu:$(($0 / 10 % 2 + 1)) --wrap=true'"
)
RESTART = "systemctl restart slurmctld && scontrol ping"
# All of the judgement, less the wait for slurmctld's next save.
TIMER = f"""
import subprocess, sys, time
from pathlib import Path
sys.path.insert(0, "/usr/local/sbin/gpuhpc-node")
from gpuhpc._base.records import RecordStore
from gpuhpc._lifecycle.job_review import JobReview, Side
from gpuhpc._slurm.slurmctld import Slurmctld
from gpuhpc._slurm_conf import config_files

cluster, records = RecordStore().read_cluster(), RecordStore().read_nodes()
changed = {{**cluster, "partitions": {{"all": {{"MaxTime": "1-0"}}}}}}
old, new = (Side.of(config_files.render(each, records), each, records) for each in (cluster, changed))
for _round in range({ROUNDS}):
    start = time.monotonic()
    subprocess.run("{RESTART}", shell=True, check=True, capture_output=True)
    restart = time.monotonic() - start
    time.sleep(15)
    review, start = JobReview(Slurmctld(), Path("/etc/slurm"), old, new, check_mode=True), time.monotonic()
    with review.passed([], may_strand=False):
        print(restart, time.monotonic() - start, review.has_rehearsed and not review.warnings)
"""


def measure() -> list[str]:
    commands.playbook(INVENTORY, "site.yml", {"slurm_conf": {"MaxJobCount": 2 * QUEUED_JOBS}})
    hosts.output_of("ctl", SUBMIT)
    restarts, rehearsals, verdicts = zip(
        *map(str.split, hosts.output_of("ctl", "python3", TIMER).splitlines()), strict=True
    )
    if set(verdicts) != {"True"}:
        raise LabError("the change was not rehearsed.")
    work = f"a rehearsal with {QUEUED_JOBS:,} queued jobs"
    return report(
        Ratio(work, median(map(float, rehearsals)), "a restart of slurmctld", median(map(float, restarts)), 3)
    )
