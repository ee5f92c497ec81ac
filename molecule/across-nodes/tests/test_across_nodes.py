"""Jobs as ML users start them, with no variable set, on two nodes that each have a firewall and a docker0."""

import re

import pytest
from support import (
    MPI_PROGRAM,
    MPICH,
    as_user,
    host,
    playbook,
    put,
    ranks,
    sums,
    try_as_user,
    validation_table,
    wait_until,
)

from lab import hosts

INVENTORY = "molecule/across-nodes/hosts.ini"
ALL_REDUCE = """
import socket, torch, torch.distributed as group
group.init_process_group("gloo")
values = torch.full((100000,), group.get_rank() + 1)
group.all_reduce(values)
place = f"rank {group.get_rank()} of {group.get_world_size()} on {socket.gethostname()}"
print(f"{place} has the sum {int(values.max())}\\n", end="")
group.destroy_process_group()
"""
TORCHRUN = """#!/bin/bash
#SBATCH --nodes=2 --output=torch.out
head=$(scontrol show hostnames | head -n 1)
PATH=/opt/pytorch/bin:$PATH
srun torchrun --nnodes=2 --nproc-per-node=2 --rdzv-backend=c10d --rdzv-endpoint=$head:29500 all_reduce.py
echo status $?
"""
WORLD = [(0, 4, "n1"), (1, 4, "n1"), (2, 4, "n2"), (3, 4, "n2")]


def open_to_all_ports(name):
    return re.findall(r"^1:65535/tcp +ALLOW +(\S+)", host(name).check_output("ufw status"), re.MULTILINE)


@pytest.fixture(scope="module", autouse=True)
def cluster():
    for limit in ("ctl,n1", "n2"):
        assert playbook(INVENTORY, "site.yml", f"--limit={limit}").status == 0
    put("n1", "world.c", MPI_PROGRAM)
    as_user("n1", "mpicc -o world world.c")


def test_firewall_of_the_old_node_admits_the_new_one_and_the_controller_keeps_its_ports():
    nodes = [hosts.overlay()[name]["ansible_host"] for name in ("n1", "n2")]
    wait_until(lambda: sorted(open_to_all_ports("n1")) == nodes)
    assert open_to_all_ports("ctl") == []


def test_mpich_has_the_default_device_and_no_provider_that_ignores_our_ports():
    assert re.search(r"Device:\s+ch4:ofi\n", as_user("n1", "mpichversion"))
    library = f"{MPICH}/lib/libmpi.so"
    assert "libfabric" not in host("n2").check_output(f"ldd {library}")
    providers = as_user("n1", "FI_LOG_LEVEL=info srun ./world 2>&1")
    assert "tcp" in (registered := re.findall(r"registering provider: (\w+)", providers))
    assert {"sockets", "udp", "psm3", "opx"}.isdisjoint(registered)


@pytest.mark.parametrize(
    "launch",
    [
        "srun --nodes=2 --ntasks-per-node=2 ./world",
        "salloc --nodes=2 --ntasks-per-node=2 mpiexec ./world",
        "sbatch --wait --output=out --nodes=2 --ntasks-per-node=2 --wrap='mpiexec ./world' && cat out",
        "sbatch --wait --output=out --nodes=2 --ntasks-per-node=2 --wrap='srun ./world' && cat out",
    ],
)
def test_mpich_sums_across_the_nodes(launch):
    output = as_user("n1", launch)
    assert (ranks(output), sums(output)) == (WORLD, [10] * 4)


def test_torchrun_sums_across_the_nodes():
    put("n1", "all_reduce.py", ALL_REDUCE)
    put("n1", "torch.sh", TORCHRUN)
    as_user("n1", "sbatch --ntasks-per-node=1 --cpus-per-task=2 torch.sh")
    wait_until(lambda: try_as_user("n1", "grep ^status torch.out").succeeded, 300)
    output = as_user("n1", "cat torch.out")
    assert output.endswith("status 0"), output
    assert (sorted(name for _, _, name in ranks(output)), sums(output)) == (["n1", "n1", "n2", "n2"], [10] * 4)


def test_validate_passes_every_check_across_the_nodes():
    wait_until(lambda: not as_user("n1", "squeue --noheader"))
    run = playbook(INVENTORY, "playbooks/validate.yml")
    assert run.status == 0
    row = validation_table(run)["n2"]
    assert [row[check] for check in ("registered", "GPUs", "nvidia-smi", "MPI", "PMIx", "ports")] == ["passed"] * 6


def test_run_on_all_hosts_changes_nothing():
    run = playbook(INVENTORY, "site.yml")
    assert (run.status, run.total("changed")) == (0, 0)
