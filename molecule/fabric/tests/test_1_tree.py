"""The tree from real ibnetdiscover on ibsim, and what follows from it. Each test leaves the cluster as it found it."""

import itertools

from fabric_site import NODES, RACKS, configure, groups, nodes_of, plug, run
from held_jobs import HeldJob, running_job
from support import COLLECTION, as_user, host, put, ran_roles, root, snapshot, summary
from user_guide import FOLDER

TREE = {"leaf1": RACKS[0], "leaf2": RACKS[1], "unplaced": {"ctl"}}


def test_rails_are_merged_and_the_storage_switch_joins_nothing():
    assert groups() == TREE
    assert "# rack-a-rail-0, rack-a-rail-1\nSwitchName=leaf1 " in root("cat /etc/slurm/topology.conf")
    again = run("site", "-v")
    assert (again.total("changed"), ran_roles(again)) == (0, False)
    assert "GPUDirect RDMA is off: dma-buf needs the open kernel modules" in summary(again)


def test_two_nodes_are_under_one_leaf_whenever_a_leaf_has_room():
    for busy in [(), *itertools.combinations(NODES, 1), *map(tuple, RACKS)]:
        jobs = [running_job(f"--nodelist={node} --gres=gpu:4") for node in busy]
        assert nodes_of("--nodes=2 --gres=gpu:1") in [rack for rack in RACKS if rack.isdisjoint(busy)]
        for job in jobs:
            job.finish()


def test_jobs_span_leaves_when_they_must():
    assert nodes_of("--nodes=4 --gres=gpu:4") == set(NODES)
    for node in ("gpu01", "gpu02"):
        running_job(f"--nodelist={node} --gres=gpu:4")
    assert nodes_of("--nodes=2 --gres=gpu:1") == {"gpu03", "gpu04"}
    HeldJob("--nodes=2 --gres=gpu:1 --switches=1").assert_waits()


def test_jobs_are_told_the_adapters_near_their_gpus():
    show = "srun --mem=100M --gres=gpu:1 printenv NCCL_IB_HCA NCCL_SOCKET_IFNAME"
    assert as_user("ctl", show).split() == ["=mlx5_0:1,mlx5_2:1", "=eth0"]
    assert as_user("ctl", f"NCCL_IB_HCA=mine {show}").split() == ["mine", "=eth0"]
    assert as_user("ctl", "srun --partition=cpu --mem=100M env | grep -c ^NCCL_IB_HCA || true") == "0"


def test_container_without_ip_is_told_too():
    hidden = "mount --bind /bin/false $(readlink -f /usr/sbin/ip) && /etc/slurm/hooks/task-prolog.d/25-network"
    exported = host("gpu01").check_output("unshare --mount sh -c %s", hidden).splitlines()
    assert {"export NCCL_SOCKET_IFNAME==eth0", "export NCCL_IB_HCA==mlx5_0:1,mlx5_2:1"} <= set(exported)


def test_nccl_is_a_module_and_the_fabric_tests_program_links_against_it():
    put("ctl", "rate.cu", (COLLECTION / "roles/fabric_test/files/nccl_rate.cu").read_text())
    build = "module load nccl && nvcc -o rate rate.cu -lnccl && ldd rate"
    assert "/opt/nccl/2.28.9/lib/libnccl.so.2" in as_user("ctl", f"srun --nodelist=gpu01 --mem=2G bash -lc '{build}'")


def test_guide_draws_the_switches_and_its_example_asks_for_one_leaf():
    guide = root(f"cat {FOLDER}/guide.md")
    assert "root\n+-- leaf1: gpu[01,03]\n+-- leaf2: gpu[02,04]\n+-- unplaced: ctl\n" in guide
    [example] = (line for line in guide.splitlines() if line.startswith("srun") and "--switches=1" in line)
    assert set(as_user("ctl", example).split()) in RACKS


def test_moved_cable_is_reported_and_a_moved_node_changes_its_leaf_under_limit():
    job = running_job("--nodelist=gpu03 --gres=gpu:1")
    moved = "the cable of mlx5_0 port 1 moved from rack-a-rail-0 port 2 to rack-b-rail-0 port 9"
    plug("gpu03", "mlx5_0", "rack-b-rail-0", 9)
    assert host("gpu03").run("/etc/slurm/hooks/health").rc == 0
    assert moved in root("journalctl --priority=warning --lines=20 --output=cat", "gpu03")

    plug("gpu03", "mlx5_2", "rack-b-rail-1", 9)
    before = snapshot("ctl")
    assert f"gpu03: {moved}" in summary(run("status", "--limit=gpu03"))
    assert sorted(snapshot("ctl") ^ before) == []
    assert "leaf1 has gpu01, leaf2 has gpu[02-04]" in summary(configure("--limit=gpu03"))
    assert groups() == {**TREE, "leaf1": {"gpu01"}, "leaf2": {"gpu02", "gpu03", "gpu04"}}

    plug("gpu03", "mlx5_0", "rack-a-rail-0", 2)
    plug("gpu03", "mlx5_2", "rack-a-rail-1", 2)
    assert (configure("--limit=gpu03").status, groups()) == (0, TREE)
    job.finish()


def test_running_cluster_is_only_told_and_a_sites_own_file_wins():
    def on_controller(**variables):
        result = configure("--limit=ctl", **variables)
        assert result.status == 0
        return result.text

    job = running_job("--nodes=2 --gres=gpu:1")
    on_controller(slurm_topology="none")
    assert "Slurm does not use the fabric's topology yet: leaf1 has gpu[01,03], leaf2 has gpu[02,04]" in on_controller()
    assert not host("ctl").file("/etc/slurm/topology.conf").exists

    own = {"topology.conf": "SwitchName=leaf7 Nodes=ctl,gpu[01-04]"}
    on_controller(slurm_topology="generate", slurm_extra_files=own, slurm_conf={"TopologyPlugin": "topology/tree"})
    assert groups() == {"leaf7": {"ctl", *NODES}}
    on_controller(slurm_topology="generate")
    assert groups() == TREE
    job.finish()
