"""Bad links and a slow node are named, and what is no fault drains nothing."""

import re

import pytest
from fabric_site import NODES, RACKS, at_switches, checked, configure, groups, run, set_port
from held_jobs import running_job
from support import host, root, wait_until

DRAINED = "drained gpuhpc health: "
# A switch in a network namespace of its own, cabled to a RoCE adapter.
ROCE = """
apt-get install --yes --no-install-recommends lldpd
ip netns add tor && ip link add roce0 up type veth peer name swp7 netns tor && ip -n tor link set swp7 up
ip netns exec tor sh -c 'ip link add br0 up type bridge && ip link set swp7 master br0'
systemd-run --unit=tor ip netns exec tor unshare --uts sh -c \\
    'hostname tor-3 && exec lldpd -d -u /run/tor.socket -p /run/tor.pid -I swp7 -C swp7'
systemctl restart lldpd
port=/sys/class/infiniband/mlx5_3/ports/1
mkdir -p $port/gid_attrs/ndevs /sys/class/infiniband/mlx5_3/device && cd $port
echo roce0 > gid_attrs/ndevs/0 && echo Ethernet > link_layer && echo '100 Gb/sec (2X HDR)' > rate
echo '5: LinkUp' > phys_state && echo '4: ACTIVE' > state
"""


def assert_resumes(node):
    checked(node)
    wait_until(lambda: checked(node) in ("idle", "mixed"))


def test_cut_link_is_named_and_a_run_keeps_the_nodes_place():
    job = running_job("--nodelist=gpu02 --gres=gpu:1")
    at_switches('Unlink "gpu02-mlx5_2"[1]')
    set_port("gpu02", "mlx5_2", phys_state="2: Polling", state="1: DOWN", rate="10 Gb/sec (4X SDR)")
    named = f"{DRAINED}mlx5_2 port 1 (to rack-b-rail-1 port 1) is down"
    assert checked("gpu02") == named
    assert configure("--limit=gpu02").total("changed") == 0
    assert (groups()["leaf2"], checked("gpu02")) == (RACKS[1], named)

    at_switches('ReLink "gpu02-mlx5_2"[1]')
    set_port("gpu02", "mlx5_2", phys_state="5: LinkUp", state="4: ACTIVE", rate="400 Gb/sec (4X NDR)")
    assert_resumes("gpu02")
    job.finish()


def test_slow_link_is_named_until_it_is_accepted():
    set_port("gpu04", "mlx5_1", rate="200 Gb/sec (2X NDR)")
    assert checked("gpu04") == f"{DRAINED}mlx5_1 port 1 (to storage port 4) runs at 200 of 400 Gb/s"
    assert configure("--limit=gpu04", slurm_accept_hardware="gpu04").status == 0
    assert_resumes("gpu04")
    set_port("gpu04", "mlx5_1", rate="400 Gb/sec (4X NDR)")
    assert configure("--limit=gpu04").status == 0


@pytest.mark.parametrize(
    ("counter", "count", "trouble"), [("link_downed", 3, "is flapping"), ("symbol_error", 500, "counts errors")]
)
def test_rising_counter_is_named(counter, count, trouble):
    assert_resumes("gpu03")
    set_port("gpu03", "mlx5_0", **{f"counters__{counter}": count})
    assert checked("gpu03") == f"{DRAINED}mlx5_0 port 1 (to rack-a-rail-0 port 2) {trouble}"
    # An hour passes. What the counter has counted before is no fault.
    root("rm /run/gpuhpc/port-counters.json", "gpu03")
    assert_resumes("gpu03")


def test_restart_of_the_subnet_manager_drains_nothing():
    root("systemctl stop subnet-manager", "switches")
    set_port("gpu01", "mlx5_0", state="2: INIT")
    assert [checked(node) for node in NODES] == ["idle"] * 4
    assert run("site", "--limit=gpu01").total("changed") == 0
    root("systemctl start subnet-manager", "switches")
    set_port("gpu01", "mlx5_0", state="4: ACTIVE")
    assert [checked(node) for node in NODES] == ["idle"] * 4


def test_roce_port_gets_its_switch_from_real_lldp():
    host("gpu04").check_output("sh -ec %s", ROCE)
    wait_until(lambda: "tor-3" in root("lldpctl", "gpu04"), 90)
    assert configure("--limit=gpu04").status == 0
    set_port("gpu04", "mlx5_3", phys_state="3: Disabled")
    assert checked("gpu04") == f"{DRAINED}mlx5_3 port 1 (to tor-3 port swp7) is down"

    root("systemctl stop tor lldpd && ip netns delete tor && rm -r /sys/class/infiniband/mlx5_3", "gpu04")
    assert configure("--limit=gpu04", slurm_accept_hardware="gpu04").status == 0
    assert_resumes("gpu04")


@pytest.fixture
def limit_rate():
    """All get a limit, so that the network sets the pace and not this machine's two cores."""

    def limit(node, mbit):
        root(f"tc qdisc replace dev eth0 root tbf rate {mbit}mbit burst 128kb latency 200ms", node)

    for node in NODES:
        limit(node, 100)
    yield limit
    for node in NODES:
        root("tc qdisc delete dev eth0 root", node)


def test_slow_node_is_named_in_two_rounds(limit_rate):
    healthy = run("fabric_test", fabric_test_percent=50)
    assert (healthy.status, re.findall(r"round (\d)", healthy.text)) == (0, ["1", "1"])
    assert "ctl was not tested: no other idle node is like it" in healthy.text

    limit_rate("gpu03", 15)
    result = run("fabric_test", fabric_test_percent=50)
    assert (result.status, re.findall(r"round (\d)", result.text)) == (2, ["1", "1", "2", "2"])
    assert re.findall(r"(\w+): its all-reduce reaches", result.text) == ["gpu03"]
    assert "gpu03 failed - - at: Fail for a slow node" in result.text


def test_busy_node_is_left_out_of_the_fabric_test(limit_rate):
    job = running_job("--nodelist=gpu01 --gres=gpu:1")
    result = run("fabric_test", fabric_test_percent=50)
    assert (result.status, "gpu01 was not tested: the node is busy" in result.text) == (0, True)
    job.finish()
