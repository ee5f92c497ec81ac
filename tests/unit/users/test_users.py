import json
import os

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._facts import host_sharing
from ansible_collections.gpuhpc.cluster.plugins.module_utils._users import user_homes, user_plan, user_record
from ansible_collections.gpuhpc.cluster.plugins.module_utils._users.user_plan import Account
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory import user_setting
from builders import findings

KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA ada@laptop"
GROUPS = {"root": 0, "sudo": 27, "ubuntu": 1000}
CONTROLLER = user_record.Known({"root": (0, 0), "ubuntu": (1000, 1000)}, GROUPS)


def record_of(users, old=user_record.EMPTY, **gids):
    return user_record.extend(old, user_setting.parse(users), gids, CONTROLLER, 20000)


def commands(users, record, accounts, **groups):
    plan = user_plan.commands(user_setting.parse(users), record, accounts, {**GROUPS, **groups}, "ubuntu")
    return [" ".join(command) for command in plan]


def test_ids_of_format_1_stay_and_are_never_given_out_again(tmp_path, monkeypatch):
    monkeypatch.setattr(user_record, "PATH", tmp_path / "users.json")
    ada = {"uid": 20000, "gid": 20000, "granted_groups": []}
    user_record.PATH.write_text(json.dumps({"users": {"ada": ada}, "groups": {"lab": 20001}, "format": 1}))
    record = record_of({"bob": {}, "cy": {"uid": 20002}, "ubuntu": None}, user_record.read())
    uids = {name: user["uid"] for name, user in record["users"].items()}
    assert uids == {"ada": 20000, "bob": 20003, "cy": 20002, "ubuntu": 1000}


@pytest.mark.parametrize(
    ("users", "message"),
    [
        ({"ada": {"uid": 3000}}, "ada has the id 20000"),
        ({"bob": {"uid": 20000}}, "is or was ada's"),
        ({"root": {}}, "system account"),
    ],
)
def test_id_that_would_change_or_be_shared_is_refused(users, message):
    with pytest.raises(ClusterError, match=message):
        record_of(users, record_of({"ada": {}}))


def test_new_user_gets_groups_and_a_system_group_keeps_the_hosts_id():
    users = {"ada": {"groups": ["lab", "sudo"], "comment": "Ada; $(L)"}}
    assert commands(users, record_of(users, lab=3000), {}) == [
        "groupadd --gid=20000 ada",
        "groupadd --gid=3000 lab",
        "useradd --no-create-home --no-log-init --uid=20000 --gid=20000 --shell=/bin/bash --password=* ada",
        "usermod --groups=lab,sudo --comment=Ada; $(L) ada",
    ]


def test_removed_user_is_expired_and_keeps_groups_given_by_hand_but_the_admin_is_untouched():
    record = record_of({"ada": {"groups": ["sudo"]}, "ubuntu": {"groups": ["sudo"]}})
    accounts = {
        "ada": Account(20000, 20000, groups=frozenset({"sudo", "docker"})),
        "ubuntu": Account(1000, 1000, groups=frozenset({"sudo"})),
    }
    assert commands({}, record, accounts) == ["usermod --groups=docker --expiredate=1 ada"]
    accounts["ada"] = Account(20000, 20000, is_expired_by_us=True)
    assert commands({"ubuntu": {}}, record, accounts) == []


def test_former_user_gets_a_name_without_a_login_on_a_new_host_unless_the_id_is_taken():
    record = record_of({"ada": {}})
    assert commands({}, record, {}) == [
        "groupadd --gid=20000 ada",
        "useradd --no-create-home --no-log-init --shell=/bin/bash --uid=20000 --gid=20000 --password=* "
        "--expiredate=1 ada",
    ]
    assert commands({}, record, {"local": Account(20000, 20000)}) == []


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.rstrip(b"\n"),
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b" \n\t"),
        lambda text: text * 2,
    ],
    ids=["no last line end", "CRLF", "byte-order mark", "white space", "twice"],
)
def test_replaced_key_goes_however_an_editor_saved_the_file(edit):
    result = user_homes.with_keys(edit(user_homes.with_keys(b"", ["ssh-ed25519 OLD"])), ["ssh-ed25519 NEW"])
    assert result.strip() == user_homes.with_keys(b"", ["ssh-ed25519 NEW"]).strip()


def test_key_appended_to_our_last_line_stays():
    text = user_homes.with_keys(b"", ["ssh-ed25519 OLD"]).rstrip() + b"ssh-ed25519 OWN\n"
    assert user_homes.with_keys(text, []) == b"ssh-ed25519 OWN\n"


def test_largest_file_of_unended_blocks_keeps_its_lines():
    text = user_homes.BEGIN * (user_homes.LARGEST_KEY_FILE // len(user_homes.BEGIN))
    once = user_homes.with_keys(text, [KEY])
    assert once.endswith(text)
    assert user_homes.with_keys(once, [KEY]) == once


def test_pipe_in_place_of_the_keys_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "authorized_keys")
    with pytest.raises(OSError, match="no plain file"):
        user_homes.read_keys(tmp_path / "authorized_keys")


@pytest.mark.parametrize(
    ("accounts", "message"),
    [({"ada": Account(1001, 1001)}, "ada has the id 1001 here"), ({"eve": Account(20000, 1)}, "is eve's here")],
)
def test_conflict_on_a_host_changes_nothing(accounts, message):
    with pytest.raises(ClusterError, match=message):
        commands({"ada": {}}, record_of({"ada": {}}), accounts)


def test_users_own_keys_stay():
    own = b"ssh-rsa own \xff"
    with_ours = user_homes.with_keys(own, [KEY + r" \1"])
    assert f"\n{KEY} \\1\n".encode() in with_ours
    assert user_homes.with_keys(with_ours, []) == own


@pytest.mark.parametrize("typed", [KEY, [KEY], f"# mine\r\n\r\n  {KEY} \r\n", [KEY, KEY], KEY.replace(" ", "\xa0")])
def test_key_as_people_paste_it(typed):
    assert user_setting.ssh_keys("keys", typed) == [KEY]


@pytest.mark.parametrize(
    "typed", [KEY[:60], KEY[:40] + "\n" + KEY[40:], "~/.ssh/id.pub", "-----BEGIN OPENSSH PRIVATE KEY-----\nc2VjcmV0"]
)
def test_what_is_no_public_key_is_refused_and_not_shown(typed):
    [blocker] = findings({"users_local": {"ada": {"ssh_keys": typed}}}).blockers
    assert blocker == "ctl: users_local.ada.ssh_keys: line 1 is no whole public key. Paste the one line of a .pub file."


@pytest.mark.parametrize(
    ("line", "has_sssd", "source"),
    [
        ("passwd: files systemd", False, None),
        ("passwd: sss files systemd", False, None),
        ("passwd: sss files systemd", True, "sss"),
        ("passwd:\tfiles [NOTFOUND=continue] ldap", False, "ldap"),
        ("#passwd: ldap\npasswd: files # nis", False, None),
    ],
)
def test_directory_service_is_detected(line, has_sssd, source):
    assert host_sharing.directory_source(line, has_sssd) == source
