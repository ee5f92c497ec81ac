import pytest
from support import host

from lab import hosts

NAMES = ["ctl", "gpu01", "gpu02", "cpu01"]


def test_all_hosts_hold_one_private_key():
    keys = [host(name).file("/etc/munge/munge.key") for name in NAMES]
    assert len({key.sha256sum for key in keys}) == 1
    assert {(key.user, key.mode) for key in keys} == {("munge", 0o600)}


@pytest.mark.parametrize("name", NAMES)
def test_host_runs_its_own_daemons_only(name):
    wanted = {"munge", "chrony", "slurmctld" if name == "ctl" else "slurmd"}
    services = [host(name).service(unit) for unit in ("munge", "chrony", "slurmctld", "slurmd", "sackd")]
    assert {service.name for service in services if service.is_running and service.is_enabled} == wanted


@pytest.mark.parametrize("name", NAMES)
def test_host_resolves_itself_and_its_peers_to_cluster_addresses(name):
    for peer in NAMES:
        assert host(name).addr(peer).ipv4_addresses == [hosts.overlay()[peer]["ansible_host"]]


def test_slurm_has_the_required_plugins():
    files = host("gpu01").check_output("dpkg --listfiles slurm-smd")
    for plugin in ("gpu_nvml.so", "cgroup_v2.so", "job_submit_lua.so"):
        assert f"/{plugin}" in files
    assert "libhwloc" in host("gpu01").check_output("ldd /usr/sbin/slurmd")


def test_builds_are_kept_on_the_controller_and_no_node_compiled():
    stored = sorted(host("ctl").file("/var/lib/gpuhpc/builds/v1").listdir())
    assert [name.split("-")[0] for name in stored] == ["mpich", "slurm"]
    assert not any(host(name).file("/var/lib/gpuhpc/work").exists for name in NAMES[1:])


def test_the_distributions_slurm_cannot_replace_ours():
    assert host("gpu01").run("apt-get install --simulate slurmd").rc != 0
    assert "slurm" not in host("gpu01").check_output("apt-get full-upgrade --simulate")


def test_cuda_is_absent_from_a_cpu_node():
    assert not host("cpu01").file("/usr/local/cuda").exists


def test_ephemeral_disk_is_mounted_only_where_there_is_one():
    assert host("gpu01").check_output("findmnt --noheadings --output=LABEL,FSTYPE /scratch").endswith("ext4")
    assert host("gpu01").file("/scratch").mode == 0o1777
    assert host("gpu01").service("gpuhpc-scratch").is_enabled
    assert not host("gpu02").file("/scratch").exists


def test_firewall_opens_slurms_ports_to_the_subnet_and_all_others_to_the_clusters_hosts():
    rules = [line.split()[:3] for line in host("gpu02").check_output("ufw status").splitlines() if "gpuhpc" in line]
    ports = ["60000:60999/tcp", "61000:63999/tcp", "6817/tcp", "6818/tcp", "6819/tcp"]
    peers = [["1:65535/tcp", "ALLOW", f"{hosts.SUBNET}.{first}/31"] for first in (10, 12)]
    assert sorted(rules) == peers + [[port, "ALLOW", f"{hosts.SUBNET}.0/24"] for port in ports]


def test_logout_keeps_shared_memory():
    query = (
        "busctl get-property org.freedesktop.login1 /org/freedesktop/login1 org.freedesktop.login1.Manager RemoveIPC"
    )
    assert host("gpu01").check_output(query) == "b false"


def test_needrestart_is_told_to_leave_slurm_munge_and_nvidia_alone():
    """It evaluates the file as Perl, and matches each unit against the keys."""
    spared = """do "/etc/needrestart/needrestart.conf"; %rules = %{$nrconf{override_rc}};
        print join " ", grep { $unit = $_; grep { $unit =~ $_ && !$rules{$_} } keys %rules } @ARGV"""
    assert (
        host("gpu01").check_output("perl -e %s slurmd munge cron nvidia-fabricmanager", spared)
        == "slurmd munge nvidia-fabricmanager"
    )


def test_slow_gpu_teardown_has_time():
    config = " ".join(host("gpu01").check_output("scontrol show config").split())
    assert "KillWait = 60 sec" in config
    assert "UnkillableStepTimeout = 300 sec" in config


@pytest.mark.parametrize(("name", "daemon"), [("ctl", "slurmctld"), ("cpu01", "slurmd")])
def test_daemon_reopens_its_log_after_rotation(name, daemon):
    host(name).check_output("logrotate --force /etc/logrotate.d/gpuhpc-slurm && sleep 2")
    open_files = host(name).check_output(f"readlink /proc/$(systemctl show --property=MainPID --value {daemon})/fd/*")
    assert f"/var/log/slurm/{daemon}.log" in open_files.splitlines()
    assert host(name).file(f"/var/log/slurm/{daemon}.log.1").exists
