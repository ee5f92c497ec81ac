"""Users who exist only in a real slapd. The tests build on each other."""

import damages
import pytest
import rest_api
from directory_site import (
    AS_ADMIN,
    BASE,
    CLUSTER,
    INVENTORY,
    PASSWORD,
    directory_variables,
    log_in,
    members,
    root,
    state_at_the_end,
    with_directory,
)
from support import host, ran_roles, summary, wait_until

LOGIN_FILES = (
    "cat /etc/pam.d/common-* /etc/pam.d/sshd /etc/nsswitch.conf /etc/ssh/sshd_config.d/* /etc/sssd/*.conf | sha256sum"
)
SUBMIT = "sbatch --parsable --output=/dev/null --gres=gpu:1 --wrap='test $(id -un) = {}'"


def logins():
    return [root(LOGIN_FILES, name=name) for name in CLUSTER]


def assert_changes_no_login(cause, **changes):
    before = logins()
    result = with_directory("--tags=directory", "-v", "--diff", **changes)
    assert (result.status, cause in result.text, PASSWORD in result.output) == (2, True, False)
    assert logins() == before


def wrong_ca():
    return root("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=lab -keyout /dev/null")


@pytest.mark.usefixtures("keys")
def test_wrong_ca_password_or_base_changes_no_login():
    assert_changes_no_login("directory_ca has not signed", directory_ca=wrong_ca())
    assert_changes_no_login("refuses directory_bind_dn or directory_password", directory_password="wrong one")
    assert_changes_no_login("shows no user under directory_base", directory_base="dc=example,dc=com")


def test_change_that_locks_the_admin_out_is_undone():
    # PAM's tool brings in this profile along with SSSD's.
    head = "Name: trap\nDefault: yes\nPriority: 999\nAccount-Type: Additional\n"
    profile = f"{head}Account:\n requisite pam_succeed_if.so user != admin"
    root("echo %s > /usr/share/pam-configs/trap", profile, name="n1")
    before = logins()
    result = with_directory("--tags=directory", "--limit=n1", directory_undo_seconds=60)
    assert (result.status, "so n1 undoes it within 60 s" in result.text) == (2, True)
    wait_until(lambda: not host("n1").file("/var/lib/gpuhpc/logins-before.tar").exists, 90)
    assert (logins(), host("n1", "admin").check_output("sudo id -u")) == (before, "0")
    root("rm /usr/share/pam-configs/trap", name="n1")


def test_user_logs_in_by_key_and_runs_a_job_under_the_groups_account(keys):
    result = with_directory("--diff")
    assert ("the directory's users let in" in summary(result), PASSWORD in result.output) == (True, False)
    assert members() == ["emmy", "lise"]
    job = log_in(keys / "lise", SUBMIT.format("lise")).stdout.strip().splitlines()[-1]
    assert state_at_the_end(job) == "COMPLETED"
    assert root(f"squeue --noheader --states=all --jobs={job} --format='%u %a'") == "lise physics"
    assert log_in(keys / "lise", "pwd", "n1").stdout.strip() == "/home/lise"
    assert not ran_roles(with_directory("-v"))


def test_user_outside_the_groups_is_known_and_not_let_in(keys):
    assert (root("id -u eve"), log_in(keys / "eve", "true").returncode) == ("20003", 255)


def test_wrong_password_or_ca_leaves_a_working_directory_as_it_is(keys):
    assert_changes_no_login("refuses directory_bind_dn", directory_password="wrong one")
    assert_changes_no_login(
        "directory_ca has not signed", directory_ca=wrong_ca(), directory_uri="ldap://ldap.example.org"
    )
    assert log_in(keys / "lise", "true").returncode == 0


def test_quota_holds_through_the_api():
    token = rest_api.token_of("lise", "ctl")
    assert "policy" in rest_api.refusal("ctl", token, tres_per_node="gres/gpu:2")
    assert state_at_the_end(rest_api.job_of("ctl", token, tres_per_node="gres/gpu:1")) == "COMPLETED"


def test_each_declared_item_is_repaired(keys):
    damages.assert_all_repaired(INVENTORY, ["directory", "slurm_rest", "daily_backup"], **directory_variables())
    assert log_in(keys / "lise", "true").returncode == 0


def test_outage_stops_no_job_and_empties_no_account(keys):
    root("systemctl start gpuhpc-learn-users", name="n1")
    root("systemctl stop slapd", name="ldap")
    for name in CLUSTER:
        root("systemctl restart sssd && sleep 6", name=name)
    # emmy has never been on n1.
    assert state_at_the_end(root(f"cd / && runuser -u emmy -- {SUBMIT.format('emmy')}").splitlines()[-1]) == "COMPLETED"
    assert log_in(keys / "lise", "true").returncode == 0
    root("gpuhpc-node enrol")
    assert (with_directory().total("changed"), members()) == (0, ["emmy", "lise"])

    root("systemctl stop sssd && rm /var/lib/sss/db/* /var/lib/sss/mc/* && systemctl start sssd")
    assert (host("ctl").run("gpuhpc-node enrol").rc, members()) == (1, ["emmy", "lise"])
    root("systemctl start slapd", name="ldap")
    for name in CLUSTER:
        root("systemctl restart sssd", name=name)


def test_removed_user_is_locked_out(keys):
    token = rest_api.token_of("emmy", "ctl")
    # A key of her own, beside the directory's.
    assert (
        log_in(
            keys / "emmy", f"mkdir -p .ssh && echo {(keys / 'emmy.pub').read_text().strip()} >> .ssh/authorized_keys"
        ).returncode
        == 0
    )
    root(f"ldapdelete {AS_ADMIN} uid=emmy,{BASE}", name="ldap")
    root(f"echo %s | ldapmodify {AS_ADMIN}", f"dn: cn=physics,{BASE}\ndelete: memberUid\nmemberUid: emmy", name="ldap")
    for name in CLUSTER:
        wait_until(lambda name=name: host(name).run("id emmy").rc != 0, 90)
        assert log_in(keys / "emmy", "true", name).returncode == 255
    assert rest_api.refusal("ctl", token)
    wait_until(lambda: host("ctl").run("gpuhpc-node enrol") and members() == ["lise"], 90)


def test_sites_own_sssd_is_kept():
    root("sed -i 1d /etc/sssd/sssd.conf", name="n1")
    before = logins()
    result = with_directory("--limit=n1", directory_groups="")
    assert (result.status, "n1: its own SSSD is kept" in result.text, logins()) == (0, True, before)
