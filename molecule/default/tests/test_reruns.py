import pytest
from support import MPICH, as_user, host, playbook, ran_roles, snapshot, summary

from lab import hosts

DEMO = "inventories/demo"
MOST_CALLS_TO_A_GPU_NODE = 4
LINES_OF_A_SCREEN = 30


@pytest.mark.parametrize("is_forced", [False, True])
def test_second_run_touches_nothing_and_logs_no_secret(is_forced):
    before = snapshot()
    run = playbook(DEMO, "site.yml", "--diff", "-vvv", common_full_run=is_forced)
    assert (run.status, run.total("changed"), ran_roles(run)) == (0, 0, is_forced)
    assert sorted(snapshot() ^ before) == []
    assert host("ctl").check_output("base64 --wrap=0 /etc/munge/munge.key")[:40] not in run.output
    assert host("ctl").check_output("cut -d= -f2 /etc/slurm/slurmdbd-secret.conf") not in run.output
    assert "MUNGE:" not in run.output
    calls = run.output.count(f"<{hosts.overlay()['gpu01']['ansible_host']}> SSH: EXEC")
    assert is_forced or 0 < calls <= MOST_CALLS_TO_A_GPU_NODE


def test_unchanged_run_fits_on_one_screen():
    assert len(playbook(DEMO, "site.yml").output.splitlines()) <= LINES_OF_A_SCREEN


def test_drifted_file_is_repaired_without_the_roles():
    host("gpu02").check_output("echo >> /etc/logrotate.d/gpuhpc-slurm")
    run = playbook(DEMO, "site.yml", "-v")
    assert (run.total("changed"), ran_roles(run)) == (1, False)
    assert summary(run).endswith("Changed: gpu02: Slurm: /etc/logrotate.d/gpuhpc-slurm written")


def test_drift_in_files_packages_and_services_is_repaired():
    drift = {
        "/etc/profile.d/gpuhpc-caches.sh": "sed --in-place s/Managed/managed/",
        "/etc/slurm/hooks/dispatch": "chmod o+w",
        "/etc/systemd/system/gpuhpc-names.service": "chown demo",
        "/etc/logrotate.d/gpuhpc-slurm": "chgrp demo",
        "/etc/apt/preferences.d/gpuhpc-slurm": "rm",
        "/etc/munge/munge.key": "chmod g+r",
        f"{MPICH}/bin/mpirun": "chmod a-x",
        "/usr/local/sbin/gpuhpc-node": "truncate --size=+1",
    }
    node, state = host("gpu01"), f"sha256sum {' '.join(drift)} && stat --format='%a %U:%G' {' '.join(drift)}"
    before = node.check_output(state)
    node.check_output(" && ".join(f"{command} {path}" for path, command in drift.items()))
    node.check_output("dpkg --remove logrotate && systemctl disable --now slurmd")
    node.check_output("chmod 750 /usr/local/cuda-13.0 /run/gpuhpc")
    node.check_output("systemctl disable gpuhpc-scratch && systemctl stop gpuhpc-names.path")
    assert playbook(DEMO, "site.yml", "--limit=gpu01").status == 0
    assert node.check_output(state) == before
    assert node.package("logrotate").is_installed
    assert [node.file(path).mode for path in ("/usr/local/cuda-13.0", "/run/gpuhpc")] == [0o755] * 2
    for unit in ("slurmd", "gpuhpc-scratch", "gpuhpc-names.path"):
        assert (node.service(unit).is_running, node.service(unit).is_enabled) == (True, True), unit


def test_run_converges_after_a_crash_inside_dpkg():
    node = host("gpu02")
    node.check_output("dpkg --remove logrotate && cd /var/tmp && apt-get download logrotate")
    node.check_output("printf '#!/bin/sh\\nexit 101\\n' > /usr/sbin/policy-rc.d && chmod +x /usr/sbin/policy-rc.d")
    # dpkg dies as it calls for the package's files.
    killer = '#!/bin/sh\n[ "$1" != --fsys-tarfile ] || kill -9 $PPID\nexec /usr/bin/dpkg-deb "$@"\n'
    node.check_output("printf %s | install -D /dev/stdin /var/tmp/bin/dpkg-deb", killer)
    assert node.run("PATH=/var/tmp/bin:$PATH dpkg --install /var/tmp/logrotate*.deb; exit $?").failed
    assert "dpkg was interrupted" in node.run("apt-get install --yes logrotate").stderr

    assert playbook(DEMO, "site.yml", "--limit=gpu02").status == 0

    assert node.package("logrotate").is_installed
    assert (node.check_output("dpkg --audit"), node.file("/usr/sbin/policy-rc.d").exists) == ("", False)


def test_tag_partitions_changes_them_and_no_other_setting():
    def time_limit():
        return as_user("ctl", "sinfo --noheader --format=%l")

    variables = {"slurm_partitions": {"all": {"MaxTime": "3:00:00"}}, "slurm_conf": {"KillWait": 90}}
    assert (playbook(DEMO, "site.yml", "--tags=partitions", **variables).status, time_limit()) == (0, "3:00:00")
    assert "KillWait=60" in host("ctl").file("/etc/slurm/slurm.conf").content_string
    assert "3:00:00" in host("ctl").file("/usr/local/share/gpuhpc/guide.md").content_string
    assert (playbook(DEMO, "site.yml", "--tags=partitions").status, time_limit()) == (0, "infinite")


def test_check_mode_shows_a_change_without_making_it():
    before = snapshot()
    run = playbook(DEMO, "site.yml", "--check", "--diff", slurm_conf={"killwait": "90"})
    assert (run.status, run.total("changed")) == (0, 1)
    assert "-KillWait=60 +KillWait=90" in run.text
    assert sorted(snapshot() ^ before) == []


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"slurm_conf": {"NoSuchKey": 1}}, "Slurm rejects the new configuration"),
        ({"slurm_conf": {"SchedulerType": "sched/nonsense"}}, "slurmctld rejects the new configuration"),
        ({"slurm_cgroup_conf": {"NoSuchKey": 1}}, "rejects the new configuration"),
    ],
)
def test_invalid_configuration_never_replaces_a_working_one(variables, message):
    checksums = "sha256sum /etc/slurm/*.conf /var/lib/gpuhpc/records/cluster.json"
    before = host("ctl").check_output(checksums)
    run = playbook(DEMO, "site.yml", "--tags=slurm", "--limit=ctl", **variables)
    assert run.status != 0
    assert message in run.text
    assert host("ctl").check_output(checksums) == before
    assert len(as_user("ctl", "srun --nodes=3 hostname").split()) == 3
