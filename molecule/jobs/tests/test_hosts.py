"""Changes of hosts, names, keys and ports, beside jobs."""

import base64
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
import yaml
from jobs_site import INVENTORY, fingerprint, name_seen_by, run, run_to_the_end, running, submit, try_to_submit
from support import field, host, node_state, root, snapshot, summary

from lab import hosts
from lab.commands import playbook_command
from lab.paths import REPO

KEY = "sha256sum < /etc/munge/munge.key"
USERS = {"ada": {"groups": ["physics"]}, "bob": {}}


@pytest.fixture
def edited(tmp_path):
    """The inventory after an edit."""

    def write(edit):
        groups = yaml.safe_load((REPO / INVENTORY / "hosts.yml").read_text())
        edit(groups)
        Path(tmp_path, "hosts.yml").write_text(yaml.safe_dump(groups))
        return str(tmp_path / "hosts.yml")

    return write


@pytest.fixture
def power():
    def switch(name, is_on):
        hosts.power(name, is_on)
        if is_on:
            host(name).run("systemctl is-system-running --wait")

    yield switch
    for name in hosts.overlay():
        switch(name, True)


@pytest.fixture
def alias(tmp_path):
    """The option by which the lab's overlay also lets another name reach n1."""

    def write(name):
        Path(tmp_path, "alias.yml").write_text(yaml.safe_dump({"all": {"hosts": {name: hosts.overlay()["n1"]}}}))
        return f"--inventory={tmp_path}/alias.yml"

    return write


def node_names():
    return root("sinfo --noheader --Node --format=%N").split()


def test_renamed_host_stays_one_node_and_takes_its_name_when_idle(edited, alias):
    def rename(groups):
        del groups["slurm_compute"]["hosts"]["n1"]
        groups["slurm_compute"]["hosts"]["big"] = None

    def site(*options):
        return run("site", "--limit=big", alias("big"), *options, inventory=edited(rename))

    started = running("--nodelist=n1 --gres=gpu:2")
    named, excluding = submit("--hold --nodelist=n1 --gres=gpu:2"), submit("--hold --exclude=n1")
    assert "big: it stays the node n1 while it has jobs" in summary(site())
    assert node_names() == ["cpu", "n1", "n2"]
    run_to_the_end(started)

    root("scontrol update NodeName=n1 State=DRAIN Reason='bad fan'")
    assert "n1 renamed to big" in summary(site("--tags=slurm"))
    assert (node_names(), node_state("ctl", "big")) == (["big", "cpu", "n2"], "drained bad fan")
    assert (field(named, "ReqNodes"), field(excluding, "ExcNodes")) == ("big", "big")
    root("scontrol update NodeName=big State=RESUME")
    run_to_the_end(named)
    assert site().total("changed") == 0

    assert run("maintain", "--limit=n1", validate_user="demo").status == 0
    assert (node_names(), field(excluding, "ExcNodes")) == (["cpu", "n1", "n2"], "n1")


def test_machine_that_is_listed_twice_is_refused_also_under_a_limit(edited, alias):
    inventory = edited(lambda groups: groups["slurm_compute"]["hosts"].update(twin=None))
    result = run("site", "--limit=twin", alias("twin"), inventory=inventory)
    assert (result.status != 0, "one machine must be one node" in result.text) == (True, True)


@pytest.mark.parametrize(
    ("limit", "variables", "cause"),
    [
        ("n1", {"munge_key": base64.b64encode(bytes(range(64))).decode()}, "A new key would cut off cpu, ctl, n2"),
        ("ctl", {"munge_key": base64.b64encode(bytes(range(64))).decode()}, "A new key would cut off cpu, n1, n2"),
        ("ctl", {"slurm_conf": {"slurmdport": 7000}}, "A new SlurmdPort would cut off cpu, n1, n2"),
        ("ctl,n1", {"slurm_conf": {"AuthInfo": "ttl=600"}}, "A new AuthInfo would cut off cpu, n2"),
        ("all", {"slurm_cluster_name": "other"}, "belongs to the cluster 'cluster'"),
    ],
)
def test_limit_cannot_split_the_cluster(limit, variables, cause):
    before = snapshot()
    result = run("site", f"--limit={limit}", **variables)
    assert (result.status != 0, cause in result.text, sorted(snapshot() ^ before)) == (True, True, [])


def test_new_key_in_the_inventory_reaches_all_hosts_under_a_running_job():
    job = running("--nodelist=n1")
    assert run("site", "--tags=munge", munge_key=base64.b64encode(os.urandom(64)).decode()).status == 0
    assert len({root(KEY, name) for name in hosts.overlay()}) == 1
    run_to_the_end(job)


def test_host_that_a_queued_job_names_does_not_leave_without_consent(edited):
    def move(groups):
        groups["slurm_login"]["hosts"]["cpu"] = groups["slurm_compute"]["hosts"].pop("cpu")

    job, before = submit("--hold --nodelist=cpu"), fingerprint()
    moved = run("site", "--limit=cpu", "--tags=slurm", inventory=edited(move))
    assert f"The jobs {job} of demo would fail without the node cpu" in moved.text
    left = run("site", "--tags=partitions", slurm_partitions={"all": {"Nodes": "n[1-2]"}})
    assert f"The jobs {job} of demo could never start" in left.text
    assert f"slurm_accept_job_loss={job}" in run("remove", remove_nodes="cpu").text
    assert fingerprint() == before
    run_to_the_end(job)


def kill_rotation_once_slurm_is_stopped():
    command, environment = playbook_command(INVENTORY, "playbooks/rotate_key.yml")
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(command, cwd=REPO, env={**environment, "PYTHONUNBUFFERED": "1"}, **options) as process:
        lines = []
        while "Generate a new key" not in (line := process.stdout.readline()) and line:
            lines.append(line)
        os.killpg(process.pid, signal.SIGKILL)
    return " ".join("".join(lines).split())


def test_killed_rotation_says_how_to_go_on_and_goes_on_without_an_idle_node_that_is_off(power):
    job = running("--nodelist=n1")
    power("n2", False)
    assert re.search(
        r"slurmctld and slurmdbd stop now.*playbooks/rotate_key.yml", kill_rotation_once_slurm_is_stopped()
    )
    assert not host("ctl").service("slurmctld").is_running
    assert "A new key would cut off" in run("site", "--limit=ctl").text

    told = run("rotate_key").text.rpartition("SUMMARY")[2]
    assert host("ctl").service("slurmctld").is_running
    assert re.search(r"n2: lacks this run's changes.*site.yml --limit n2", told)
    run_to_the_end(job)
    power("n2", True)
    assert run("site", "--limit=n2").status == 0
    run_to_the_end(submit("--nodelist=n2"))


def test_node_that_missed_a_new_user_takes_all_jobs_but_that_users(power):
    users = {**USERS, f"new{os.getpid()}": {}}
    new = list(users)[-1]
    root("scontrol update NodeName=n2 State=DRAIN Reason=repair")
    power("n2", False)
    told = run("site", "--tags=users", users_local=users).text.rpartition("SUMMARY")[2]
    assert re.search(rf"n2: has missed a change, and takes no new jobs of user {new}.*site.yml --limit n2", told)
    power("n2", True)
    root("scontrol update NodeName=n2 State=RESUME")

    assert "cannot use n2 until" in try_to_submit("--nodelist=n2", new).stderr
    job = submit("--hold --gres=gpu:1", new)
    root(f"runuser -u {new} -- scontrol update JobId={job} ExcNodeList=cpu")
    assert "n2" in field(job, "ExcNodes")
    run_to_the_end(submit("--nodelist=n2"))

    assert "missed" not in summary(run("site", "--limit=n2", "--tags=users", users_local=users))
    assert name_seen_by(submit("--nodelist=n2", new)) == new
    assert run("site", "--tags=users").status == 0


def test_node_that_missed_new_software_takes_no_jobs_until_it_has_that(power):
    root("scontrol update NodeName=n2 State=DRAIN Reason=repair")
    power("n2", False)
    told = run("site", "--tags=lmod", lmod_extra_paths=["/opt/site"]).text
    assert "n2: has missed a change, and takes no new jobs" in told
    power("n2", True)
    root("scontrol update NodeName=n2 State=RESUME")
    assert try_to_submit("--nodelist=n2").rc != 0
    assert "missed" not in summary(run("site"))
    run_to_the_end(submit("--nodelist=n2"))
