"""The site of the scenario `research-group`: its users at their shells, their jobs, and its admin's runs."""

import copy
import shlex

import yaml
from support import field, host, playbook, wait_until

from lab.paths import REPO

INVENTORY = "inventories/research-group"
SETTINGS = yaml.safe_load((REPO / INVENTORY / "group_vars/all.yml").read_text())
EXAMPLES = "/usr/local/share/gpuhpc/examples"
IMAGE = "registry.example.org:5000/debian:13"
ENDED = ("COMPLETED", "CANCELLED", "FAILED", "NODE_FAIL", "TIMEOUT", "OUT_OF_MEMORY")


def attempt(user, script, seconds=100):
    """In a new login shell on the login host. A status of 255 would look like a failure of our own SSH."""
    return host("ctl", user).run(f"timeout {seconds} bash --login -c %s < /dev/null || exit 1", script)


def shell(user, script, seconds=100):
    result = attempt(user, script, seconds)
    assert result.rc == 0, result.stdout + result.stderr
    return result.stdout.strip()


def refusal(user, script):
    result = attempt(user, script)
    assert result.rc != 0, result.stdout
    return result.stderr


def submit(user, options="", script="sleep 3600"):
    return shell(user, f"sbatch --parsable {options} --wrap={shlex.quote(script)}")


def running(user, options="", script="sleep 3600"):
    job = submit(user, options, script)
    wait_until(lambda: field(job, "State") == "RUNNING" and field(job, "Reason") == "None", 90)
    return job


def output(user, job, name="slurm", seconds=120):
    """Once it has ended well."""
    wait_until(lambda: field(job, "State") in ENDED, seconds)
    text = shell(user, f"cat {name}-{job}.out")
    assert field(job, "State") == "COMPLETED", text
    return text


def edited(variable, **entries):
    """The site's value, with some entries changed. None takes one out."""
    value = copy.deepcopy(SETTINGS[variable])
    for name, entry in entries.items():
        value[name] = None if entry is None else value.get(name, {}) | entry
    return {variable: {name: entry for name, entry in value.items() if entry is not None}}


def site(*options, **variables):
    return playbook(INVENTORY, "site.yml", *options, **variables)


def succeed(*options, **variables):
    run = site(*options, **variables)
    assert run.status == 0
    return run


def set_policy(**variables):
    """Only the accounts and QOS, which is quick where slurm.conf stays."""
    return playbook(INVENTORY, "molecule/research-group/policy.yml", **variables)
