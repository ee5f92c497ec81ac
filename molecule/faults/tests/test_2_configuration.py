"""Changes of the configuration that must be refused, shown beforehand or survived."""

from contextlib import contextmanager

import pytest
from busy_site import configure, nodes, root, run, state, summary_row
from support import snapshot

CHECKSUMS = "sha256sum /etc/slurm/*.conf /var/lib/gpuhpc/records/*.json /var/lib/gpuhpc/records/nodes/*"
CHECKSUMS_WITHOUT_HISTORY = f"{CHECKSUMS} | grep -v /history.json"
RECORD = "/var/lib/gpuhpc/records/nodes/n1.json"


def test_partition_with_a_queued_job_is_not_removed():
    result = configure("ctl", slurm_partitions={"all": {}})
    assert result.status != 0
    assert "Removing the partition spare would lose its jobs" in result.text


def test_check_shows_the_difference_and_the_action_of_each_node():
    root("n3", "echo '# stray' >> /etc/systemd/system/slurmd.service.d/gpuhpc.conf")
    before = snapshot()
    memory = "{{ 'auto' if inventory_hostname in ['n3', 'n4'] else 9000 }}"
    result = configure("!cpu", "--check", "--diff", slurm_reserved_memory_mb=memory)
    assert result.status == 0
    assert "+NodeName=n2 " in result.output
    for name, action in {
        "n1": "drain pending",
        "n2": "would drain",
        "n3": "would restart",
        "n4": "would reconfigure",
    }.items():
        assert action in summary_row(result, name)
    assert sorted(snapshot() ^ before) == []


def test_status_shows_drift_reboots_and_drains_and_changes_nothing():
    root("n2", "touch /run/reboot-required")
    root("ctl", "scontrol update NodeName=cpu State=DRAIN Reason='bad fan'")
    before = snapshot()
    result = run("status", "--limit=ctl,n2,n3")
    assert result.status == 0
    assert summary_row(result, "n3") == "drift idle would restart"
    changes = result.text.partition("Would change:")[2].partition("Next:")[0]
    assert "n3: Slurm: /etc/systemd/system/slurmd.service.d/gpuhpc.conf written; slurmd restarted" in changes
    assert "needs a reboot: /run/reboot-required" in summary_row(result, "n2")
    assert summary_row(result, "cpu") == "- drained - bad fan"
    assert sorted(snapshot() ^ before) == []
    root("n2", "rm /run/reboot-required")
    root("ctl", "scontrol update NodeName=cpu State=RESUME")
    assert configure("ctl,n3").status == 0


@contextmanager
def full_disk(folder):
    """Moves the folder to a small file system of its own, and fills that."""
    root("ctl", "systemctl stop slurmctld")
    root(
        "ctl", f"cp -a {folder} /root/kept && mount -t tmpfs -o size=20m small {folder} && cp -a /root/kept/. {folder}"
    )
    root("ctl", f"systemctl start slurmctld && sinfo && ! cat /dev/zero > {folder}/filler")
    try:
        yield
    finally:
        root("ctl", f"rm {folder}/filler && systemctl stop slurmctld && cp -a {folder}/. /root/kept")
        root("ctl", f"umount --lazy {folder} && cp -a /root/kept/. {folder} && rm -r /root/kept")
        root("ctl", "systemctl start slurmctld")


@pytest.mark.parametrize(
    ("folder", "message"),
    [
        ("/etc/slurm", "No space left on device. No file was replaced"),
        ("/var/lib/gpuhpc/records", "No space left on device. No file was replaced"),
        ("/var/spool/slurmctld", "The disk of /var/spool/slurmctld is full"),
    ],
)
def test_full_disk_leaves_the_old_configuration_whole(folder, message):
    before = root("ctl", CHECKSUMS)
    with full_disk(folder):
        result = configure("ctl", slurm_conf={"MaxArraySize": 99})
        assert root("ctl", CHECKSUMS) == before
    assert result.status != 0
    assert message in result.text


def test_corrupt_record_stops_every_run_until_its_node_is_seen_again():
    before = root("ctl", CHECKSUMS_WITHOUT_HISTORY)
    root("ctl", f"truncate --size=100 {RECORD}")
    result = configure("n2")
    assert result.status != 0
    assert f"The record {RECORD} is unreadable" in result.text

    root("ctl", f"rm {RECORD}")
    result = configure("n2")
    assert result.status != 0
    assert "slurm.conf has n1, whose record is gone" in result.text

    assert (configure("n1").status, nodes(), state("n1")) == (0, "cpu,n[1-4]", "mixed")
    assert root("ctl", CHECKSUMS_WITHOUT_HISTORY).splitlines() == before.splitlines()
