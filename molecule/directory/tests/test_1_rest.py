"""The REST API, and the backups that go to another host. No directory yet."""

import time

import pytest
import rest_api
from directory_site import INVENTORY, root, run, state_at_the_end
from support import host, playbook, ran_roles, wait_until

from lab import hosts

USERS = {"users_local": {"ada": {}}}
DYNAMIC_USERS = range(61184, 65520)
ARCHIVES = "/var/lib/gpuhpc-backups/archives"


def test_job_with_a_token_runs_as_its_user():
    job = rest_api.job_of("ctl", rest_api.token_of("demo", "ctl"), standard_output="/home/demo/rest.out")
    assert (state_at_the_end(job), root("cat /home/demo/rest.out")) == ("COMPLETED", "demo")
    assert int(root("ps --no-headers -o uid -C slurmrestd")) in DYNAMIC_USERS
    assert root("ss --no-header --listening --tcp --numeric sport = :6820").split()[3] == "127.0.0.1:6820"


def test_no_token_an_expired_one_and_a_forged_one_are_refused():
    short = rest_api.token_of("demo", "ctl", "lifespan=1")
    time.sleep(3)
    before = root("scontrol show config | grep NEXT_JOB_ID")
    assert rest_api.submit("ctl", None)[0] == 401
    for token in (short, rest_api.token_of("demo", "ctl")[:-4] + "AAAA"):
        assert "uthentication" in rest_api.refusal("ctl", token)
    assert root("scontrol show config | grep NEXT_JOB_ID") == before


@pytest.mark.parametrize("lifespan", ["86401", "infinite"])
def test_users_token_has_a_limited_life(lifespan):
    assert "SLURM_JWT" not in host("ctl").run(f"runuser -u demo -- scontrol token lifespan={lifespan}").stdout


@pytest.mark.parametrize(
    "request_",
    [{"tres_per_node": "gres/gpu:2"}, {"tres_per_job": "gres/gpu=2"}, {"tres_per_task": "gres/gpu:1", "tasks": 2}],
)
def test_cap_holds(request_):
    token = rest_api.token_of("demo", "ctl")
    assert "Invalid generic resource" in rest_api.refusal("ctl", token, partition="short", **request_)
    assert state_at_the_end(rest_api.job_of("ctl", token, partition="all", **request_)) == "COMPLETED"


def test_removed_users_token_submits_nothing():
    assert run("--tags=users", **USERS).status == 0
    token = rest_api.token_of("ada", "ctl")
    assert state_at_the_end(rest_api.job_of("ctl", token)) == "COMPLETED"
    assert run("--tags=users").status == 0
    assert "denied" in rest_api.refusal("ctl", token)


def test_tls_serves_the_cluster_and_keeps_its_key_out_of_the_output():
    address = hosts.overlay()["ctl"]["ansible_host"]
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=ctl -addext subjectAltName=DNS:ctl"
    root(f"{make} -keyout /root/rest.key -out /home/rest.pem")
    tls = {"slurm_rest_certificate": root("cat /home/rest.pem"), "slurm_rest_key": root("cat /root/rest.key")}
    wrong = run("--limit=ctl", **tls | {"slurm_rest_key": root("cat /etc/ldap/lab.key", name="ldap")})
    assert (wrong.status, "is not the key of slurm_rest_certificate" in wrong.text) == (2, True)

    result = run("--limit=ctl", "--tags=slurm_rest", "--diff", **tls)
    assert (result.status, tls["slurm_rest_key"].split()[4] in result.output) == (0, False)
    job = rest_api.job_of("n1", rest_api.token_of("demo", "n1"), "https://ctl:6822", "--cacert /home/rest.pem")
    assert state_at_the_end(job) == "COMPLETED"
    assert root("ss --no-header --listening --tcp --numeric sport = :6822").split()[3] == f"{address}:6822"
    assert not ran_roles(run("-v", **tls))

    assert run("--limit=ctl", "--tags=slurm_rest").status == 0
    assert root("ss --no-header --listening --tcp sport = :6822") == ""


def test_backups_reach_another_host_whose_account_does_nothing_else():
    root("systemctl start gpuhpc-send-backup gpuhpc-backup")
    wait_until(
        lambda: {name.partition("-")[0] for name in root(f"ls {ARCHIVES}", name="ldap").split()} == {"daily", "recent"}
    )
    assert "etc/slurm/jwt_hs256.key" in root(f"tar --list --file $(ls {ARCHIVES}/recent-* | tail -1)", name="ldap")
    before = root(f"ls -A {ARCHIVES}", name="ldap")
    for command in ("id", "../recent-1.tar.gz", "recent-cut-short.tar.gz"):
        assert host("ctl").run("echo x | ssh -F /etc/gpuhpc/backup-ssh/config backups %s", command).rc == 1
    assert set(root(f"ls -A {ARCHIVES}", name="ldap").split()) - set(before.split()) <= set(
        root(f"cd {ARCHIVES}; ls recent-2*", name="ldap").split()
    )
    refused = playbook(INVENTORY, "playbooks/preflight.yml", daily_backup_host="n1")
    assert (refused.status, "no user logs in to or runs jobs on" in refused.text) == (2, True)
