"""Runs before anything is installed."""

import pytest
from support import host, playbook, snapshot

DEMO = "inventories/demo"


def test_check_mode_passes_and_changes_nothing():
    before = snapshot()
    run = playbook(DEMO, "site.yml", "--check", "--diff")
    assert run.status == 0
    assert "Would configure Slurm" in run.text
    assert sorted(snapshot() ^ before) == []


@pytest.fixture
def spoiled_hosts():
    host("cpu01").check_output("useradd --uid 64030 --no-user-group squatter")
    host("gpu02").check_output("sed --follow-symlinks -i 's/^VERSION_ID=.*/VERSION_ID=11/' /etc/os-release")
    host("gpu01").check_output("mount -t tmpfs private /home")
    yield
    host("cpu01").check_output("userdel squatter")
    host("gpu02").check_output("sed --follow-symlinks -i 's/^VERSION_ID=.*/VERSION_ID=13/' /etc/os-release")
    host("gpu01").check_output("umount /home")


def test_preflight_lists_every_blocker_at_once_and_changes_nothing(spoiled_hosts, tmp_path):
    before = snapshot()
    (tmp_path / "all.yml").write_text("slurm_conf: {OverTimeLimit: 1:00:00}\naccounting_dump_schedule: every night\n")
    variables = {"slurm_partitions": {"default": {}}, "cuda_components": "everything", "cuda_verison": 13}
    run = playbook(DEMO, "site.yml", f"--extra-vars=@{tmp_path}/all.yml", users_local={"disk": {}}, **variables)
    assert run.status != 0
    assert "- cpu01: uid 64030, meant for slurm, belongs to squatter. Set common_slurm_uid" in run.text
    assert "- gpu02: Debian GNU/Linux 13 (trixie) on x86_64 is not supported" in run.text
    assert "- ctl: slurm_partitions: Slurm reserves the name 'default'" in run.text
    assert "- ctl, gpu01, gpu02, cpu01: cuda_components is 'everything'. Set it to one of minimal, full" in run.text
    assert "cuda_verison is no variable of gpuhpc.cluster, and is ignored. Did you mean cuda_version?" in run.text
    assert "slurm_conf.OverTimeLimit: YAML reads it as the number 3600, not 1:00:00" in run.text
    assert "- ctl: accounting_dump_schedule is 'every night', which systemd does not understand" in run.text
    assert "users_local: disk is the name of a system group" in run.text
    assert "/home is not shared" in run.text
    assert sorted(snapshot() ^ before) == []


def test_slurm_under_another_prefix_is_found():
    host("ctl").check_output(
        "install -D /bin/sleep /srv/old/sbin/slurmctld && install -D /dev/null /srv/old/etc/slurm.conf"
    )
    host("ctl").check_output("systemd-run --unit=scheduler /srv/old/sbin/slurmctld infinity")
    try:
        run = playbook(DEMO, "playbooks/preflight.yml", "--limit=ctl")
    finally:
        host("ctl").check_output("systemctl stop scheduler && rm -r /srv/old")
    assert "/srv/old/etc/slurm.conf belongs to a Slurm that gpuhpc did not set up" in run.text


def test_address_that_the_controller_cannot_reach_is_refused():
    # Bridges without ports: nothing leaves either host.
    for number, name in enumerate(("ctl", "cpu01"), 1):
        host(name).check_output(f"ip link add island up type bridge && ip address add 10.99.0.{number}/24 dev island")
    try:
        run = playbook(DEMO, "playbooks/preflight.yml", "--limit=ctl,cpu01", slurm_subnet="10.99.0.0/24")
    finally:
        for name in ("ctl", "cpu01"):
            host(name).check_output("ip link delete island")
    assert "The controller cannot reach cpu01 at 10.99.0.2" in run.text


def test_preflight_waits_for_the_package_lock():
    hold = "import fcntl, time; fcntl.lockf(f := open('/var/lib/dpkg/lock', 'w'), fcntl.LOCK_EX); time.sleep(15)"
    host("cpu01").check_output("systemd-run --unit=lock-holder python3 -c %s", hold)
    impatient = playbook(DEMO, "playbooks/preflight.yml", "--limit=ctl,cpu01", common_wait_seconds=0)
    assert "holds the package manager's lock" in impatient.text

    run = playbook(DEMO, "playbooks/preflight.yml")
    assert run.status == 0
    assert "WARNING]: " not in run.output
    assert not host("cpu01").service("lock-holder").is_running


def test_bad_checksum_stops_before_anything_is_installed():
    run = playbook(DEMO, "site.yml", slurm_build_checksum="0" * 64)
    assert run.status != 0
    assert f"not {'0' * 64}. Use the makers' own tarball, or correct slurm_build_checksum" in run.text
    assert not host("ctl").package("build-essential").is_installed
