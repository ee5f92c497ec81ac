"""What sampling eight GPUs costs, and `gpuhpc usage` on many jobs against the sacct call beneath it."""

import time
from statistics import median

from .. import commands, hosts
from .timing import Ratio, report

SITE = "monitoring"
INVENTORY = f"molecule/{SITE}/inventory"
SAMPLING_SECONDS, MOST_MEGABYTES, ROUNDS = 60, 40, 3
FIRST_COPY = 10_000_000
# With the programs that it has run.
COST = """cd /proc/$(systemctl show --value --property=MainPID gpuhpc-sampler)
awk '{print $14 + $15 + $16 + $17}' stat; awk '/VmHWM/ {print $2}' status"""
# Copies of a real record with its summary: one that ends each minute, back from yesterday.
COPIES = """
CREATE TEMPORARY TABLE copies SELECT job.*, seq FROM cluster_job_table AS job, seq_1_to_100000 WHERE id_job = {job};
UPDATE copies SET job_db_inx = {first} + seq, id_job = {first} + seq, time_submit = time_submit - 86400 - 60 * seq,
    time_eligible = time_submit, time_start = time_start - 86400 - 60 * seq, time_end = time_end - 86400 - 60 * seq;
ALTER TABLE copies DROP COLUMN seq;
INSERT INTO cluster_job_table SELECT * FROM copies;
"""
TIMER = """
import subprocess, sys, time
sys.path.insert(0, "/usr/local/sbin/gpuhpc-node")
from gpuhpc._reports import gpu_hours
from gpuhpc._slurm import tables
since = "now-%dminutes" % (1440 + {jobs})
for command in (
    tables.sacct_command(gpu_hours.COLUMNS, "|", *gpu_hours.options(since, "now-1days")),
    ["gpuhpc", "usage", "--since=" + since, "--until=now-1days"],
):
    start = time.monotonic()
    output = subprocess.check_output(command, env={{"PATH": "/usr/local/bin:/usr/bin", **tables.EPOCH}})
    print(time.monotonic() - start)
print(output.split()[-6].decode().replace(",", ""))
"""


def sampling() -> tuple[str, list[str]]:
    curves = " ".join(f"'9000 {'3:20 4:90 5:55 ' * 9}'" for _gpu in range(8))
    wrapped = f"/etc/lab/gpu-load {SAMPLING_SECONDS + 20} {curves}"
    job = hosts.output_of("login", f'sbatch --parsable --nodelist=n1 --gres=gpu:8 --wrap="{wrapped}"', user="demo")
    time.sleep(10)
    start, before = time.monotonic(), int(hosts.output_of("n1", COST).split()[0])
    time.sleep(SAMPLING_SECONDS)
    ticks, kilobytes = map(int, hosts.output_of("n1", COST).split())
    ratio = Ratio("sampling eight GPUs", (ticks - before) / 100, "1% of a core", (time.monotonic() - start) / 100, 1)
    print(f"the sampler's memory | {kilobytes / 1000:.0f} MB | under {MOST_MEGABYTES}")
    return job, report(ratio) + ["the sampler takes too much memory"] * (kilobytes >= MOST_MEGABYTES * 1000)


def seconds(jobs: int) -> tuple[float, float]:
    """Of sacct, and of gpuhpc."""
    rounds = [hosts.output_of("ctl", "python3", TIMER.format(jobs=jobs)).split() for _round in range(ROUNDS)]
    if abs(int(rounds[0][2]) - jobs) > jobs / 100:
        raise commands.LabError(f"gpuhpc usage has counted {rounds[0][2]} jobs, not {jobs}.")
    return median(float(each[0]) for each in rounds), median(float(each[1]) for each in rounds)


def measure() -> list[str]:
    commands.playbook(INVENTORY, "site.yml", {})
    job, missed = sampling()
    stored = f"sacct -nPX --jobs={job} --format=SystemComment"
    print(
        "its summary |",
        hosts.output_of("ctl", f"timeout 120 sh -c 'until {stored} | grep usage; do sleep 1; done' | wc -c"),
        "bytes",
    )
    hosts.output_of("ctl", "mariadb slurm_acct_db", COPIES.format(job=job, first=FIRST_COPY))
    (_few_sacct, few), (sacct, many) = seconds(10_000), seconds(100_000)
    work = "gpuhpc usage on 100,000 jobs"
    return missed + report(Ratio(work, many, "its sacct call", sacct, 3), Ratio(work, many, "10,000 jobs", few, 12))
