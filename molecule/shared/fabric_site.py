"""The site `fabric`: its runs, and what a test does to its cables."""

import re

from support import as_user, host, node_state, playbook, playbook_path, root

NODES = ("gpu01", "gpu02", "gpu03", "gpu04")
RACKS = [{"gpu01", "gpu03"}, {"gpu02", "gpu04"}]


def run(name, *options, **variables):
    return playbook("inventories/fabric", playbook_path(name), *options, **variables)


def configure(*options, **variables):
    return run("site", "--tags=fabric", *options, **variables)


def expand(expression):
    return set(root(f"scontrol show hostnames '{expression}'").split())


def groups():
    """The leaves or blocks that slurmctld has loaded."""
    lines = re.findall(
        r"^(?:Switch|Block)Name=(leaf\d+|unplaced|block\d+) .*Nodes=(\S+)", root("scontrol show topology"), re.MULTILINE
    )
    return {name: expand(nodes) for name, nodes in lines}


def nodes_of(options):
    return set(as_user("ctl", f"srun --mem=100M {options} hostname").split())


def at_switches(*commands):
    for command in commands:
        host("switches").check_output("echo %s > /run/ibsim", command)


def set_port(node, adapter, **attributes):
    """As the adapter's driver would."""
    for name, value in attributes.items():
        path = f"/sys/class/infiniband/{adapter}/ports/1/{name.replace('__', '/')}"
        host(node).check_output("echo %s > %s", str(value), path)


def plug(node, adapter, switch, port):
    at_switches(f'Unlink "{node}-{adapter}"[1]', f'Link "{node}-{adapter}"[1] "{switch}"[{port}]')


def checked(node):
    """The node's state after a health check, as Slurm runs it."""
    host(node).run("/etc/slurm/hooks/health")
    return node_state("ctl", node).rstrip("*")
