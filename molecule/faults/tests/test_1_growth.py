"""Nodes come, go and change. The scenario's tests build on each other."""

import os
import random
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

from busy_site import INVENTORY, check_health, configure, nodes, root, run, site, state, summary_row, wait_for
from held_jobs import HeldJob, running_job
from support import MPI_PROGRAM, as_user, host, put, ranks, snapshot, wait_until

from lab import hosts
from lab.commands import playbook_command
from lab.paths import REPO, RUNNING


def assert_mpi_runs(node, hostname):
    for launch in ("srun", "salloc --quiet"):
        command = f"{launch} --nodelist=n2,{node} --nodes=2 --mem=200M {'mpiexec' * (launch != 'srun')} ./world"
        assert sorted(name for _rank, size, name in ranks(as_user("ctl", command)) if size == 2) == ["n2", hostname]


def test_node_added_by_limit_runs_mpi_with_an_old_one():
    result = site("n3")
    assert (result.status, nodes()) == (0, "n[1-3]")
    assert "Compile" not in result.output
    assert summary_row(result, "n3") == "changed idle restarted"
    for old in ("ctl", "n1", "n2"):
        assert root(old, "getent hosts ubuntu").split()[0] == hosts.overlay()["n3"]["ansible_host"]
    assert "n[1-3]" in root("ctl", "cat /usr/local/share/gpuhpc/guide.md")
    put("ctl", "world.c", MPI_PROGRAM)
    as_user("ctl", "mpicc -o world world.c")
    assert_mpi_runs("n3", "ubuntu")


def test_hosts_file_that_cloud_init_rewrites_is_mended():
    root("n2", "printf '127.0.0.1 localhost\\n127.0.1.1 n2\\n' > /etc/hosts")
    wait_until(lambda: "ubuntu" in root("n2", "cat /etc/hosts"))
    assert "127.0.1.1" not in root("n2", "cat /etc/hosts")


def test_two_limited_runs_at_once_leave_one_right_configuration():
    with ThreadPoolExecutor() as pool:
        assert [result.status for result in pool.map(site, ["n4", "cpu"])] == [0, 0]
    assert nodes() == "cpu,n[1-4]"
    for name, other in (("n4", "cpu"), ("cpu", "n4"), ("n1", "cpu")):
        assert host(name).run(f"getent hosts {other}").rc == 0
    result = configure("all")
    assert (result.status, result.total("changed")) == (0, 0)


def test_node_that_is_down_keeps_its_place_and_stops_nobody():
    hosts.power("n4", False)
    result = configure("all", slurm_conf={"MaxArraySize": 77}, ansible_timeout=3)
    hosts.power("n4", True)
    assert (result.total("unreachable"), result.total("failed"), nodes()) == (1, 0, "cpu,n[1-4]")
    assert summary_row(result, "n4").startswith("unreachable")
    assert "MaxArraySize=77" in root("n2", "cat /run/slurm/conf/slurm.conf")
    wait_for("n4", "idle")


def test_removal_drains_first_and_spares_queued_jobs():
    running, bound = running_job("--nodelist=n4 --gres=gpu:3"), HeldJob("--nodelist=n4 --gres=gpu:1")
    result = run("remove", remove_nodes="n4")
    assert result.status != 0
    assert f"Slurm would cancel them: {bound.id} of demo" in result.text
    as_user("ctl", f"scontrol update JobId={bound.id} ReqNodeList=")

    result = run("remove", remove_nodes="n4", remove_wait_seconds=1)
    assert result.status != 0
    assert f"waits for running jobs: {running.id} of demo" in result.text
    assert state("n4") == "drained gpuhpc: waiting for removal"

    running.finish()
    bound.devices()
    bound.finish()
    assert (run("remove", remove_nodes="n4").status, nodes()) == (0, "cpu,n[1-3]")
    assert not host("n4").service("slurmd").is_running
    assert not host("n4").file("/etc/munge/munge.key").exists
    assert root("n4", "apt-mark showhold") == ""
    wait_until(lambda: host("n1").run("getent hosts n4").rc != 0)


def kill_at_task(number, command, environment):
    """Returns whether the run got that far."""
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    environment = {**environment, "PYTHONUNBUFFERED": "1", "ANSIBLE_VERBOSITY": "1", "ANSIBLE_NOCOLOR": "1"}
    with subprocess.Popen(command, cwd=REPO, env=environment, **options) as process:
        tasks = (line for line in process.stdout if line.startswith("TASK ["))
        last = next((line for count, line in enumerate(tasks, 1) if count == number), None)
        print(number, last)
        os.killpg(process.pid, signal.SIGKILL)
    return last is not None


def test_run_that_is_killed_ten_times_converges():
    """It adds a node and changes a setting. The points lie in the role that does both."""
    options = ("--limit=ctl,n4", "--tags=munge,slurm")
    variables = {"slurm_conf": {"MaxArraySize": 88}}
    listing = run("site", *options, "--check", "-v", **variables).output
    tasks = [line for line in listing.splitlines() if line.startswith("TASK [")]
    first = next(number for number, line in enumerate(tasks) if "slurm : Install the host" in line)
    for point in sorted(random.Random(9).sample(range(first, len(tasks) - 2), 10)):
        assert kill_at_task(point, *playbook_command(INVENTORY, "site.yml", *options, **variables))
    assert (site("ctl,n4", **variables).status, nodes(), state("n4")) == (0, "cpu,n[1-4]", "idle")
    before = snapshot("ctl", "n4")
    assert site("ctl,n4", **variables).total("changed") == 0
    assert sorted(snapshot("ctl", "n4") ^ before) == []
    assert "MaxArraySize = 88" in " ".join(root("ctl", "scontrol show config").split())


def test_reinstalled_node_at_another_address_comes_back():
    hosts.reimage("faults", "n4", f"{hosts.SUBNET}.99")
    host.cache_clear()
    assert (site("n4").status, state("n4")) == (0, "idle")
    assert_mpi_runs("n4", "n4")


def test_resized_node_whose_gpus_are_near_half_a_socket_comes_back():
    hosts.power("n4", False)
    (RUNNING / "hosts/n4/cpus").write_text("package:1 numa:3 core:4")
    hosts.power("n4", True)
    wait_until(lambda: "INVALID_REG" in root("ctl", "scontrol show node n4"))
    assert (configure("n4").status, state("n4")) == (0, "idle")
    assert root("ctl", "sinfo --noheader --partition=all --nodes=n4 --format=%z") == "3:4:1"
    assert "SlurmdParameters=numa_node_as_socket" in root("ctl", "cat /etc/slurm/slurm.conf")
    assert "H200" in as_user("ctl", "srun --nodelist=n4 --gres=gpu:1 nvidia-smi -L")
    assert check_health("n4").rc == 0
