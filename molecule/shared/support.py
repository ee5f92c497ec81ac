"""What the scenarios' tests share: lab hosts for testinfra, and playbook runs."""

import functools
import re
import shlex
import subprocess
import time
from dataclasses import dataclass

import testinfra

from lab import hosts, sources
from lab.commands import playbook_command
from lab.paths import REPO, SSH_KEY

COLLECTION = REPO / "collections/ansible_collections/gpuhpc/cluster"
MPI_PROGRAM = (COLLECTION / "roles/validate/files/mpi_world.c").read_text()
SLURM_VERSION, MPICH_VERSION = (sources.chosen()[name].version for name in ("slurm", "mpich"))
MPICH = f"/opt/mpich/{MPICH_VERSION}"
# validate.yml's row for the only node, whose simulated GPU runs no kernel.
LONE_GPU_NODE = ["passed"] * 6 + ["-"] + ["not run"] * 2
WATCHED = "/etc /opt /scratch /usr/local /var/lib/dpkg/status /var/lib/gpuhpc /var/lib/rpm/rpmdb.sqlite"


@functools.cache
def host(name, user="root"):
    address = hosts.overlay()[name]["ansible_host"]
    options = f"{hosts.SSH_OPTIONS} -o ControlPath=~/.ansible/gpuhpc-%C"
    return testinfra.get_host(f"ssh://{user}@{address}", ssh_identity_file=str(SSH_KEY), ssh_extra_args=options)


def root(command, name="ctl"):
    return host(name).check_output(command)


def try_as_user(name, script):
    """Runs a script in a new login shell of the ordinary user."""
    return host(name, "demo").run("timeout --kill-after=5 45 bash --login -c %s < /dev/null", script)


def as_user(name, script):
    result = try_as_user(name, script)
    assert result.rc == 0, result.stderr
    return result.stdout.strip()


def put(name, path, text):
    as_user(name, f"printf %s {shlex.quote(text)} > {path}")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.5)


def without_plans(listing):
    """sinfo marks a node that backfill has planned for a job, and still does so for a while after that job is gone."""
    return listing.replace("planned", "idle").replace("mixed-", "mixed")


def node_state(controller, node):
    """With the reason if it is drained. An idle node may keep an old reason."""
    state, _, reason = host(controller).run(f"sinfo -h --nodes={node} --format='%T %E'").stdout.strip().partition(" ")
    return f"drained {reason}" if state.startswith("drain") else without_plans(state)


def field(job, name):
    return root(f"squeue --noheader --states=all --jobs={job} --Format={name}:")


def cancel_every_job(seconds=120):
    # By array, where there is one, because scancel takes a tenth of a second for each id.
    host("ctl").run("squeue --noheader --all --format=%F | sort -u | xargs --no-run-if-empty scancel")
    wait_until(lambda: root("squeue --noheader --all | head -1") == "", seconds)


def boot_id(name):
    """Empty while the host is down."""
    command = [*hosts.ssh_command(name), "cat /proc/sys/kernel/random/boot_id"]
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=600).stdout


def snapshot(*names):
    """When each managed file last changed, and which run of each daemon this is, on these hosts or on all."""
    files = f"find {WATCHED} -printf '%p %C@\\n' 2> /dev/null"
    daemons = "systemctl show --property=Id,InvocationID,MainPID munge slurmctld slurmd sackd systemd-logind chrony"
    command = f"{files}; {daemons} | paste - - - -"
    names = names or hosts.overlay()
    return {f"{name}: {line}" for name in names for line in host(name).run(command).stdout.splitlines()}


def ranks(output):
    """(rank, world size, host) for each line of the MPI program."""
    return sorted((int(r), int(s), name) for r, s, name in re.findall(r"rank (\d+) of (\d+) on (\S+)", output))


def sums(output):
    return [int(each) for each in re.findall(r"has the sum (-?\d+)", output)]


@dataclass
class Run:
    status: int
    output: str

    @property
    def text(self):
        """The output without Ansible's line wrapping."""
        return " ".join(self.output.split())

    def total(self, counter):
        return sum(map(int, re.findall(rf" {counter}=(\d+)", self.output.partition("PLAY RECAP")[2])))


def playbook_path(name):
    return "site.yml" if name == "site" else f"playbooks/{name}.yml"


def playbook(*arguments, checkout=REPO, **variables):
    """Runs a playbook as a user would."""
    command, environment = playbook_command(*arguments, **variables)
    done = subprocess.run(
        command,
        cwd=checkout,
        env={**environment, "ANSIBLE_NOCOLOR": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    print(done.stdout[-6000:])
    return Run(done.returncode, done.stdout)


def summary(run):
    """What a run that succeeded ends with, on one line."""
    assert run.status == 0
    return run.text.rpartition("SUMMARY")[2]


def ran_roles(run):
    """Of a run with -v. The reasons are printed, for pytest to show when a test fails."""
    reasons = re.findall("The roles run, because of.*", run.output)
    print(*reasons, sep="\n")
    return bool(reasons)


def validation_table(run):
    rows = [re.split(r"\s{2,}", line.strip(' ",')) for line in run.output.splitlines()]
    header = next(row for row in rows if row[:2] == ["node", "registered"])
    return {
        row[0]: dict(zip(header[1:], row[1:], strict=True))
        for row in rows
        if len(row) == len(header) and row[1] in ("passed", "FAILED")
    }
