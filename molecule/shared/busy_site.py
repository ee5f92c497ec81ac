"""The cluster of the scenario `faults`, and the jobs that must outlive all that is done to it."""

import functools

from held_jobs import HeldJob, running_job
from support import as_user, host, node_state, playbook, playbook_path, wait_until

INVENTORY = "molecule/faults/hosts.ini"
# What the tests so far have changed for good.
SETTINGS = {}


def run(name, *options, **variables):
    return playbook(INVENTORY, playbook_path(name), *options, **{**SETTINGS, **variables})


def site(limit, *options, **variables):
    return run("site", f"--limit={limit}", *options, **variables)


def configure(limit, *options, **variables):
    return site(limit, "--tags=slurm", *options, **variables)


def root(name, script, *arguments):
    return host(name).check_output(script, *arguments)


def state(node):
    return node_state("ctl", node)


def wait_for(node, *states):
    wait_until(lambda: state(node) in states, 120)


def nodes():
    return root("ctl", "sinfo --noheader --partition=all --format=%N")


def check_health(node, options=""):
    """As Slurm does at each interval."""
    return host(node).run(f"/etc/slurm/hooks/health {options}")


def summary_row(result, name):
    rows = [line.split() for line in result.output.rpartition("SUMMARY")[2].partition("\n\n")[0].splitlines()]
    return next(" ".join(row[1:]) for row in rows if row and name in expand(row[0]))


@functools.cache
def expand(expression):
    return root("ctl", "scontrol show hostnames %s", expression).split() if "[" in expression else [expression]


class Workload:
    """One job runs on n1. One waits for its GPU, and one in another partition."""

    def __init__(self):
        self.running = running_job("--nodelist=n1 --gres=gpu:1 --cpus-per-task=1")
        self.queued = [HeldJob("--nodelist=n1 --gres=gpu:3"), HeldJob("--partition=spare --begin=now+1day")]

    def assert_whole(self):
        assert [job.field("State") for job in (self.running, *self.queued)] == ["RUNNING", "PENDING", "PENDING"]
        assert root("n1", f"pgrep --count --full '[j]ob0*{self.running.id}/slurm_script'") != "0"

    def finish(self):
        """Each job runs to its end, and once."""
        as_user("ctl", f"scontrol update JobId={self.queued[1].id} StartTime=now")
        for job in (self.running, *self.queued):
            if job.field("State") == "PENDING":
                job.devices()
            job.finish()
