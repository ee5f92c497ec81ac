"""The site of the scenarios `jobs` and `soak`: runs, direct changes, and jobs of its three users."""

import json
import shlex
import subprocess
from pathlib import Path

import yaml
from support import cancel_every_job, field, host, playbook, playbook_path, root, wait_until

from lab import hosts
from lab.paths import REPO

INVENTORY = "molecule/jobs/inventory"
NODES = ("cpu", "n1", "n2")
USERS = yaml.safe_load((REPO / INVENTORY / "hosts.yml").read_text())["all"]["vars"]["users_local"]
RECORDS = "/var/lib/gpuhpc/records"
DRIVER = Path(__file__).with_name("direct_driver.py").read_text()
FOLDER = "/home/test-jobs"
SCRIPT = f"""id -un > {FOLDER}/$SLURM_JOB_ID.started
until [ -e {FOLDER}/$SLURM_JOB_ID.release ] || [ -e {FOLDER}/release-all ]; do sleep 1; done"""
ENDED = ("COMPLETED", "CANCELLED", "FAILED", "NODE_FAIL", "TIMEOUT")
ALL_THAT_A_CHANGE_TOUCHES = f"""
find /etc/slurm {RECORDS} -type f ! -name history.json ! -name lock ! -name repairs.json ! -name 'GPU-*' |
    sort | xargs sha256sum
sinfo --noheader --list-reasons --format='%N %E' | grep gpuhpc
"""


def run(name, *options, inventory=INVENTORY, **variables):
    return playbook(inventory, playbook_path(name), *options, **variables)


def try_as(user, command):
    return host("ctl").run("cd / && timeout 100 runuser -u %s -- bash -c %s", user, command)


def directly(**request):
    """The driver's answer, or None if it was killed."""
    command = [*hosts.ssh_command("ctl"), f"python3 -c {shlex.quote(DRIVER)}; true"]
    done = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True, check=True)
    assert "Traceback" not in done.stderr, done.stderr
    print(f"  {done.stdout:.1500}")
    return json.loads(done.stdout) if done.stdout else None


def fingerprint():
    return host("ctl").run(ALL_THAT_A_CHANGE_TOUCHES).stdout


def try_to_submit(options, user="demo"):
    return try_as(user, f"sbatch --parsable --no-requeue --output=/dev/null {options} --wrap={shlex.quote(SCRIPT)}")


def submit(options="", user="demo"):
    result = try_to_submit(options, user)
    assert result.rc == 0, result.stderr
    return result.stdout.strip()


def name_seen_by(job):
    """Waits for the job to start."""
    wait_until(lambda: host("ctl").file(f"{FOLDER}/{job}.started").exists)
    return root(f"cat {FOLDER}/{job}.started")


def running(options="", user="demo"):
    name_seen_by(job := submit(options, user))
    return job


def run_to_the_end(job):
    host("ctl").run(f"touch {FOLDER}/{job}.release; scontrol release {job}; scontrol update JobId={job} StartTime=now")
    wait_until(lambda: field(job, "State") in ENDED, 90)
    assert field(job, "State") == "COMPLETED"


def empty_the_queue():
    # Slurm asks again after two minutes for the end of an epilog that went to the wrong controller.
    cancel_every_job(180)
    root(f"rm -rf {FOLDER} && mkdir --mode=1777 {FOLDER}")


def forget_ended_jobs():
    """Slurm counts them towards MaxJobCount for MinJobAge."""
    root("echo MinJobAge=2 >> /etc/slurm/slurm.conf && scontrol reconfigure")
    wait_until(lambda: root("squeue --noheader --all --states=all | head -1") == "", 180)
    root("sed -i '$d' /etc/slurm/slurm.conf && scontrol reconfigure")
