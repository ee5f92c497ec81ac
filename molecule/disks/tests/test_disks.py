"""h200-01 starts with its disk mounted by cloud-init. Each test leaves it with working scratch."""

import re

import pytest
from support import as_user, host, node_state, playbook, snapshot, try_as_user, wait_until

ON_DISK = "--nodelist=h200-01"
HEALTH_CHECK = "/etc/slurm/hooks/health"


def site(*options, **variables):
    return playbook("inventories/h200-nvl", "site.yml", "--limit=h200-01", *options, **variables)


def root(script):
    return host("h200-01").check_output(script)


def state():
    return node_state("ctl", "h200-01")


def job_folders():
    return root("ls /scratch/gpuhpc/jobs").split()


@pytest.fixture(autouse=True)
def file_on_the_disk_survives():
    yield
    assert root("cat /scratch/model") == "weights"


def test_cloud_inits_mount_is_adopted():
    assert root("findmnt --noheadings --output=TARGET $(ls /dev/loop[0-9]*)").split() == ["/mnt", "/scratch"]
    assert "scratch" not in root("cat /etc/fstab")
    assert root("stat --format=%a /mnt") == "755"


def test_slurm_knows_the_size():
    sizes = dict(line.split() for line in as_user("ctl", "sinfo --noheader --Node --format='%N %d'").splitlines())
    assert int(sizes["h200-01"]) == pytest.approx(int(root("df -m --output=size /scratch | tail -n 1")), rel=0.05)
    assert sizes["h200-02"] == "0"
    assert as_user("ctl", "srun --tmp=100M hostname") == "h200-01"
    assert try_as_user("ctl", "srun --tmp=1G true").rc != 0


def test_each_node_of_a_job_has_a_temporary_folder():
    report = "srun sh -c 'echo $SLURMD_NODENAME $(stat --format=%n:%U:%a $TMPDIR) ${USER_SCRATCH:-none}'"
    host("ctl", "demo").check_output("printf '#!/bin/sh\\n%%s\\n' %s > job.sh", report)
    job = as_user("ctl", "sbatch --parsable --wait --nodes=2 --output=job.out job.sh")
    assert sorted(re.findall(r"^h200.*", as_user("ctl", "cat job.out"), re.MULTILINE)) == [
        f"h200-01 /scratch/gpuhpc/jobs/{job}:demo:700 /scratch/users/demo",
        "h200-02 /tmp:root:1777 none",
    ]


def test_later_part_of_a_heterogeneous_job_has_scratch():
    output = as_user("ctl", f"srun --nodelist=h200-02 true : {ON_DISK} printenv TMPDIR")
    assert output.startswith("/scratch/gpuhpc/jobs/")


@pytest.mark.parametrize("ending", ["true", "exit 3", "kill -KILL $$", "scancel $SLURM_JOB_ID; sleep 60"])
def test_scratch_goes_however_the_job_ends_and_links_are_not_followed(ending):
    litter = "cd $TMPDIR; ln -s /scratch all; ln -s $USER_SCRATCH mine; mkdir -p a/b; chmod 0 a; pwd > mine/kept"
    job = as_user("ctl", f"sbatch --parsable {ON_DISK} --wrap='{litter}; {ending}'")
    wait_until(lambda: not as_user("ctl", "squeue --noheader"))
    assert job_folders() == []
    assert root("cat /scratch/users/demo/kept") == f"/scratch/gpuhpc/jobs/{job}"
    # Not drained. sinfo can show a node as mixed for a while after its last job.
    assert state() in ("idle", "mixed")


def test_rerun_leaves_a_running_jobs_scratch():
    job = as_user("ctl", f"sbatch --parsable {ON_DISK} --wrap='sleep 600'")
    wait_until(lambda: job_folders() == [job])
    root("systemctl restart gpuhpc-scratch")
    assert job_folders() == [job]
    as_user("ctl", f"scancel {job}")
    wait_until(lambda: not job_folders())


def test_job_never_starts_on_the_root_disk():
    root("umount /scratch")
    assert try_as_user("ctl", f"srun {ON_DISK} touch /tmp/ran").rc != 0
    assert not host("h200-01").file("/tmp/ran").exists
    wait_until(lambda: state() == "drained gpuhpc health: its scratch disk is missing")
    root(f"systemctl restart gpuhpc-scratch && {HEALTH_CHECK}")
    # Slurm keeps a job whose prolog failed as completing for a while.
    wait_until(lambda: state() == "idle", seconds=300)


def test_admins_drain_is_neither_replaced_nor_lifted():
    host("ctl").check_output("scontrol update NodeName=h200-01 State=DRAIN Reason=repairs")
    root(f"umount /scratch && ! {HEALTH_CHECK} && systemctl restart gpuhpc-scratch && {HEALTH_CHECK}")
    assert state() == "drained repairs"
    host("ctl").check_output("scontrol update NodeName=h200-01 State=UNDRAIN")


def test_unmounted_disk_is_mounted_but_not_by_a_check_or_over_files():
    root("umount /scratch /mnt && sed -i /cloudconfig/d /etc/fstab && touch /scratch/notes")
    assert "would hide what is in /scratch" in site("--tags=ephemeral_disk").text
    # The periodic check and the service would otherwise each record the missing disk between the two snapshots.
    root(f"rm /scratch/notes && systemctl stop gpuhpc-health && ! {HEALTH_CHECK}")
    before = snapshot("h200-01")
    assert "mount --options" in site("--tags=ephemeral_disk", "--check", "--diff").text
    assert sorted(snapshot("h200-01") ^ before) == []
    root("systemctl start gpuhpc-health")
    assert site("--tags=ephemeral_disk").status == 0
    assert root("stat --format=%a /scratch") == "1777"


def test_unlabelled_disk_is_refused_until_it_is_named():
    root(f"umount /scratch && e2label /dev/loop[0-9]* '' && ! {HEALTH_CHECK}")
    checksum = root("sha256sum /dev/loop[0-9]*")
    run = site()
    assert run.status != 0
    assert "no model, ext4, no label) is left untouched" in run.text
    assert root("sha256sum /dev/loop[0-9]*") == checksum
    assert state() == "drained gpuhpc health: its scratch disk is missing"

    assert site("--tags=ephemeral_disk,slurm", ephemeral_disk_required="no").status == 0
    assert as_user("ctl", f"srun {ON_DISK} printenv TMPDIR") == "/tmp"

    name = re.search(r"`ephemeral_disk_device: (\S+)`", run.text)[1]
    assert site("--tags=ephemeral_disk,slurm", ephemeral_disk_device=name).status == 0
    assert as_user("ctl", "srun --tmp=100M printenv TMPDIR").startswith("/scratch/gpuhpc/jobs/")


def test_host_without_a_disk_fails_only_if_one_is_required():
    run = playbook(
        "inventories/h200-nvl", "site.yml", "--tags=ephemeral_disk", "--limit=h200-02", ephemeral_disk_required=True
    )
    assert (run.status != 0, run.total("changed")) == (True, 0)
    assert "No ephemeral disk is attached" in run.text


def test_switching_the_role_off_ends_its_work_at_boot():
    assert site("--tags=ephemeral_disk,slurm", ephemeral_disk_enabled=False).status == 0
    assert not host("h200-01").file("/etc/systemd/system/gpuhpc-scratch.service").exists
    assert as_user("ctl", f"srun {ON_DISK} printenv TMPDIR") == "/tmp"
