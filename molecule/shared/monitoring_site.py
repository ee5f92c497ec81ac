"""The cluster of the scenario `monitoring`, and jobs that follow known curves on it."""

import json
import shlex

from support import host, playbook, playbook_path, root, wait_until

INVENTORY = "molecule/monitoring/inventory"


def run(name, *options, **variables):
    return playbook(
        INVENTORY, playbook_path(name), "--inventory=molecule/monitoring/added/inventory", *options, **variables
    )


def empty_the_queue():
    root("systemctl start slurmdbd gpuhpc-collector; squeue --noheader --format=%F | xargs --no-run-if-empty scancel")
    wait_until(lambda: root("sinfo --noheader --format=%T | sort -u") == "idle", 120)


def try_as(user, command):
    return host("login").run("timeout 90 runuser --login %s --command %s < /dev/null", user, command)


def typed(user, command):
    result = try_as(user, command)
    assert result.rc == 0, result.stderr
    return result.stdout.rstrip("\n")


def asked(user, question):
    return json.loads(typed(user, f"gpuhpc {question} --json"))


def curve(mib, *steps):
    """It begins with a pause, in which the job is launched."""
    return f"{mib} 8:0 " + " ".join(f"{seconds}:{percent}" for seconds, percent in steps)


def work_of(text):
    """In percent times seconds."""
    return sum(int(seconds) * int(percent) for seconds, percent in (step.split(":") for step in text.split()[1:]))


class Job:
    def __init__(self, user, options, seconds=600, *curves, launcher=""):
        self.user, self.curves = user, curves
        script = launcher + shlex.join(["/etc/lab/gpu-load", str(seconds), *curves])
        self.id = typed(user, f"sbatch --parsable --mem=500M --output=%j.out {options} --wrap={shlex.quote(script)}")

    @property
    def state(self):
        return root(f"squeue --noheader --states=all --jobs={self.id} --format=%T")

    @property
    def output(self):
        return try_as(self.user, f"cat {self.id}.out").stdout

    @property
    def runs(self):
        return asked(self.user, f"job {self.id}")["runs"]

    @property
    def comments(self):
        """Empty while slurmdbd starts."""
        return host("ctl").run(f"sacct -nPXD --jobs={self.id} --format=SystemComment").stdout

    def await_state(self, wanted, seconds=240):
        wait_until(lambda: self.state == wanted, seconds)
        return self

    def await_samples(self, seconds=10):
        wait_until(lambda: (self.runs[-1]["use"] or {}).get("measured_gpu_seconds", 0) >= seconds, 90)
        return self

    def await_summaries(self, count=1):
        wait_until(lambda: self.comments.count("gpuhpc-usage=") == count, 240)
        return self
