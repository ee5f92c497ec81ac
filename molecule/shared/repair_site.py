"""The cluster of the scenario `repair`: its faults, jobs and events."""

import json
import shlex
from pathlib import Path

from support import as_user, host, node_state, playbook, playbook_path, root, try_as_user, wait_until

from lab import gpus, hosts

INVENTORY = "molecule/repair/inventory"
NODES = ("n1", "n2", "n3", "n4")
RECEIVED = "/var/lib/lab-received"
RECEIVERS = (Path(__file__).parent / "receivers.py").read_text()
HISTORY = "/var/lib/gpuhpc/records/gpus"
SETTINGS = "/etc/gpuhpc/health.json"
# It fails once a file tells it to, as a program does whose GPU has gone.
SCRIPT = """echo "run ${SLURM_RESTART_COUNT:-0} on $SLURMD_NODENAME"
until [ -e $SLURM_JOB_ID.release ]; do ! rm $SLURM_JOB_ID.fail 2> /dev/null || exit 1; sleep 0.2; done"""
REPAIR_SECONDS = 240


def run(name, *options, **variables):
    return playbook(INVENTORY, playbook_path(name), *options, **variables)


def state(node):
    return node_state("ctl", node)


def wait_for(node, start, seconds=REPAIR_SECONDS):
    try:
        wait_until(lambda: state(node).startswith(start), seconds)
    except AssertionError:
        raise AssertionError(f"{node} is '{state(node)}', not '{start}'") from None


def break_gpu(node, index, *faults, lasting=False):
    root(
        "touch " + " ".join(f"/{'var/lib' if lasting else 'run'}/lab-{each}-{gpus.bus_id(index)}" for each in faults),
        node,
    )


def log_xid(node, index, code, text="GPU has fallen off the bus."):
    """A container has no kernel log, so a file takes its place."""
    line = f"NVRM: Xid (PCI:{gpus.bus_id(index)[:-2]}): {code}, {text}"
    root(f'echo "4,$(date +%s%N),1000,-;{line}" >> /dev/kmsg', node)


def lose_gpu(node, index):
    break_gpu(node, index, "lost")
    log_xid(node, index, 79)
    for each in (0, 1):
        break_gpu(node, each, "wants-reboot")
        log_xid(node, each, 154, "GPU recovery action changed from 0x0 (None) to 0x2 (Node Reboot Required)")


def check_health(node):
    return host(node).run("/etc/slurm/hooks/health")


def mend(node):
    root("rm -f /run/lab-*-0000:* /var/lib/lab-*-0000:* /dev/kmsg; /etc/slurm/hooks/health --clear-xids", node)


def set_switches(node, **values):
    """Sooner than by a run."""
    settings = {**json.loads(root(f"cat {SETTINGS}", node)), **values}
    root(f"echo {shlex.quote(json.dumps(settings))} > {SETTINGS}.new && mv {SETTINGS}.new {SETTINGS}", node)


def resets(node):
    return root("cat /var/lib/lab-resets 2> /dev/null; true", node).split()


def cut_power(name):
    hosts.crash(name)
    root("systemctl is-system-running --wait; true", name)
    if name == "ctl":
        start_receivers()


def start_receivers():
    program = f"python3 {RECEIVED}/receivers.py {RECEIVED}"
    root(f"mkdir -p {RECEIVED} && printf %s {shlex.quote(RECEIVERS)} > {RECEIVED}/receivers.py")
    root(f"systemctl is-active lab-receivers || systemd-run --collect --unit=lab-receivers {program}")


def received(channel="webhook"):
    return [json.loads(line) for line in root(f"cat {RECEIVED}/{channel} 2> /dev/null; true").splitlines()]


def events(node):
    return [event["event"] for event in received() if event["node"] == node]


def await_return(node):
    wait_until(lambda: "return" in events(node), REPAIR_SECONDS)
    assert not state(node).startswith("drained")


class Job:
    def __init__(self, options, script=SCRIPT):
        command = f"sbatch --parsable --mem=500M --output=%j.out {options} --wrap={shlex.quote(script)}"
        self.id = as_user("ctl", command)

    def field(self, name):
        return root(f"squeue --noheader --states=all --jobs={self.id} --Format={name}:")

    @property
    def output(self):
        return try_as_user("ctl", f"cat {self.id}.out").stdout

    def await_run(self, restarts=0):
        wait_until(lambda: f"run {restarts} on" in self.output, 120)
        return self

    def gpu(self):
        """The node, and the index in PCI order."""
        node = self.field("BatchHost")
        uuid = root(f"cat /run/gpuhpc/job-gpus/{self.id}", node).split()[1]
        return node, [gpus.gpu_uuid(node, index) for index in (0, 1)].index(uuid)

    def await_state(self, wanted, seconds=90):
        wait_until(lambda: self.field("State") == wanted, seconds)

    def fail(self):
        as_user("ctl", f"touch {self.id}.fail")

    def finish(self):
        as_user("ctl", f"touch {self.id}.release")
        self.await_state("COMPLETED")
