"""One host on a real kernel, with cgroup v2, udev, md and NVMe. The tests build on each other."""

import json
import shlex
from pathlib import Path

import pytest
from repair_site import set_switches
from support import as_user, host, node_state, playbook, wait_until
from virtual_machines import PATIENCE_SECONDS, build_slurm_outside, reboot

from lab import vm

INVENTORY = Path(__file__).parents[1] / "hosts.ini"
SSDS = ["local-ssd-0", "local-ssd-1"]
DECOYS = ["decoy", "blank-decoy"]


def root(script):
    return host("vm").check_output(script)


def state():
    return node_state("vm", "vm")


def decoy_checksums():
    return vm.outside("vm", "cksum", *(f"{disk}.disk" for disk in DECOYS))


def slots():
    """Each disk's PCI address. The kernel names them in about that order, as they answer."""
    return set(root("for disk in /sys/class/nvme/*; do echo $(cat $disk/serial $disk/address); done").splitlines())


@pytest.fixture(scope="module")
def untouched_decoys(tmp_path_factory):
    checksums = decoy_checksums()
    build_slurm_outside(tmp_path_factory.mktemp("builder"))
    assert playbook(INVENTORY, "site.yml").status == 0
    return checksums


@pytest.fixture(autouse=True)
def decoys_stay_as_they_are(untouched_decoys):
    yield
    assert decoy_checksums() == untouched_decoys


def assert_jobs_have_striped_scratch():
    wait_until(lambda: state() == "idle", PATIENCE_SECONDS)
    layers = root("lsblk --inverse --list --noheadings --output=TYPE,SERIAL $(findmnt -no SOURCE /scratch)")
    assert sorted(layers.split()) == ["disk", "disk", *SSDS, "raid0"]
    assert as_user("vm", "srun --tmp=1500M sh -c 'stat --format=%m $TMPDIR'") == "/scratch"


def test_blank_disks_are_striped():
    assert_jobs_have_striped_scratch()


def test_only_a_process_of_an_ended_job_is_left_over_under_cgroup_v2():
    holder = "python3 -c \"import os, time; os.open('/dev/nvidia0', os.O_PATH); time.sleep(900)\""
    job = as_user("vm", f"sbatch --parsable --gres=gpu:2 --wrap={shlex.quote(holder)}")
    wait_until(lambda: host("vm").run("ls -l /proc/[0-9]*/fd | grep /dev/nvidia0").succeeded, PATIENCE_SECONDS)
    assert host("vm").run("/etc/slurm/hooks/health").rc == 0
    # As Slurm leaves a job's cgroup when it gives up on a step.
    pid = root("pgrep --newest --uid demo python3")
    left = root(f"cut -d: -f3 /proc/{pid}/cgroup").split("/step_")[0].rpartition("/")[0] + "/job_999/step_0/user"
    root(f"mkdir -p /sys/fs/cgroup{left}; systemd-run --collect --unit=left --uid=demo {holder}")
    root(f"systemctl show --value --property=MainPID left > /sys/fs/cgroup{left}/cgroup.procs")
    wait_until(lambda: "GPU 0 is held by process" in state(), PATIENCE_SECONDS)
    root(f"systemctl stop left; scancel {job}")
    wait_until(lambda: state() == "idle", PATIENCE_SECONDS)


@pytest.mark.parametrize(("owner", "complaint"), [("demo", ""), ("root", "its root disk is full")])
def test_full_root_disk_is_a_fault_unless_users_filled_it(owner, complaint):
    size = "$(( $(df --output=avail --block-size=1 / | tail -1) - 40000000 ))"
    root(f"fallocate --length={size} /var/tmp/filler && chown {owner} /var/tmp/filler")
    result = host("vm").run("/etc/slurm/hooks/health")
    root("rm /var/tmp/filler")
    assert (result.failed, complaint in result.stderr) == (bool(complaint), True)
    wait_until(lambda: state() == "idle", PATIENCE_SECONDS)


def test_share_that_hangs_in_the_kernel_drains_the_node():
    """A FUSE mount whose server never answers."""
    mount = "mount --internal-only -t fuse -o fd=3,rootmode=40000,user_id=0,group_id=0 hung /mnt"
    root(f"modprobe fuse; systemd-run --collect --unit=hung sh -c 'exec 3<> /dev/fuse; {mount}; exec sleep 900'")
    wait_until(lambda: "hung /mnt" in root("cat /proc/mounts"))
    set_switches("vm", mounts=["/mnt"])
    wait_until(lambda: state() == "drained gpuhpc health: /mnt does not answer", PATIENCE_SECONDS)
    set_switches("vm", mounts=[])
    root("systemctl stop hung; umount --lazy /mnt")
    wait_until(lambda: state() == "idle", PATIENCE_SECONDS)


def test_job_opens_only_its_own_gpu_under_cgroup_v2():
    assert root("stat --file-system --format=%T /sys/fs/cgroup") == "cgroup2fs"
    opens = "sh -c 'cat /dev/nvidia0 /dev/nvidia1 2>&1 | cut -d: -f3'"
    denied, permitted = "Operation not permitted", "No such device or address"
    assert sorted(map(str.strip, as_user("vm", f"srun --gres=gpu:1 {opens}").splitlines())) == [permitted, denied]
    assert as_user("vm", f"srun {opens}").count(denied) == 2


def test_jobs_report_is_right_under_cgroup_v2():
    load = "/etc/lab/gpu-load 150 '9000 40:0 50:30 50:90'"
    job = as_user("vm", f"sbatch --parsable --gres=gpu:1 --wrap={shlex.quote(load)}")
    wait_until(lambda: root(f"squeue -h --states=all --jobs={job} --format=%T") == "COMPLETED", 150 + PATIENCE_SECONDS)
    wait_until(lambda: not root("ls /var/spool/gpuhpc/unsent"), PATIENCE_SECONDS)
    [run] = json.loads(as_user("vm", f"gpuhpc job {job} --json"))["runs"]
    print(run)
    assert (run["use"]["mean_percent"], run["use"]["peak_mib"]) == (pytest.approx(6000 / run["seconds"], abs=2), 9000)


def test_each_job_has_its_own_shared_memory_under_cgroup_v2():
    script = "head -c 50M /dev/zero > /dev/shm/litter; touch ~/wrote; sleep 3600"
    job = as_user("vm", f"sbatch --parsable --mem=100 --wrap='{script}'")
    wait_until(lambda: host("vm").file("/home/demo/wrote").exists, PATIENCE_SECONDS)
    assert as_user("vm", f"srun --overlap --jobid={job} ls /dev/shm") == "litter"
    assert "litter" not in root("ls /dev/shm")
    shared = "awk '/^Shmem:/ { print int($2 / 1024) }' /proc/meminfo"
    before = int(root(shared))
    root(f"scancel {job}")
    wait_until(lambda: int(root(shared)) < before - 40 and state() == "idle", PATIENCE_SECONDS)
    assert as_user("vm", "srun ls /dev/shm") == ""


def test_login_is_limited_and_an_admin_and_a_job_are_not_under_cgroup_v2():
    total = int(root("awk '/^MemTotal/ { print $2 }' /proc/meminfo")) * 1024
    limits = "cd /sys/fs/cgroup/user.slice/user-$(id -u).slice; cat memory.max; cat cpu.max || echo max 100000"
    memory, quota, period = as_user("vm", limits).split()
    assert (int(memory), int(quota) / int(period)) == (pytest.approx(total / 4, rel=0.02), int(root("nproc")) / 2)
    assert host("vm", "admin").check_output(limits).split()[:2] == ["max", "max"]
    hog = f"python3 -c 'held = b\"x\" * {total * 3 // 10}'"
    assert host("vm", "demo").run(f"{hog}; echo $?").stdout.strip() == "137"
    assert host("vm", "demo").run(f"srun --mem=0 {hog}").rc == 0


def test_crash_keeps_users_files_and_clears_the_jobs():
    script = "touch $TMPDIR/litter $USER_SCRATCH/weights; sleep 3600"
    job = as_user("vm", f"sbatch --parsable --no-requeue --wrap='{script}'")
    wait_until(lambda: host("vm").file("/scratch/users/demo/weights").exists, PATIENCE_SECONDS)
    # This makes Slurm save its state. A job whose start it had not saved would run again.
    root("scontrol reconfigure")
    reboot("vm", "systemctl reboot --force --force")
    assert_jobs_have_striped_scratch()
    assert root(f"squeue --noheader --states=all --jobs={job} --format=%T") == "NODE_FAIL"
    assert root("find /scratch -name litter -o -name weights") == "/scratch/users/demo/weights"


def test_wiped_and_reordered_disks_come_back_without_ansible():
    before = slots()
    vm.change_disks("vm", ["local-ssd-1", "decoy", "blank-decoy", "root", "local-ssd-0"], wiped=SSDS)
    reboot("vm")
    assert_jobs_have_striped_scratch()
    assert slots().isdisjoint(before)
    assert not host("vm").file("/scratch/users/demo/weights").exists


def test_host_without_its_disks_boots_and_drains():
    vm.change_disks("vm", [*DECOYS, "resource", "root"], wiped=[])
    reboot("vm")
    wait_until(lambda: state() == "drained gpuhpc health: its scratch disk is missing", PATIENCE_SECONDS)
    assert "ntfs, label 'Temporary Storage') is left untouched" in root("journalctl --boot --unit=gpuhpc-scratch")


def test_azures_fresh_ntfs_counts_as_blank():
    """The boot could not read it, because only the role installs ntfs-3g."""
    assert playbook(INVENTORY, "site.yml", "--tags=ephemeral_disk,slurm").status == 0
    mount = root("findmnt --noheadings --output=FSTYPE,SOURCE /scratch").split()
    assert mount == ["ext4", root("realpath /dev/disk/azure/resource") + "p1"]
    wait_until(lambda: state() == "idle", PATIENCE_SECONDS)
