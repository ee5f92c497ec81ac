import errno
import os
import time
from pathlib import Path

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._failover import (
    failover_proof,
    guard,
    job_ids,
    mirror,
    moving,
    pair,
    state_move,
)
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import host_slurm
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import conf_text, config_files, installed_conf
from builders import cluster, record
from temporary_root import contents

BACKUP = {"hostname": "ctl2", "address": "10.0.0.3", "folder": "/shared"}
SLURM_CONF = config_files.render(cluster(backup_controller=BACKUP), {"n1": record("n1")})["slurm.conf"]


class KilledError(Exception):
    pass


@pytest.fixture
def backup(tmp_path, monkeypatch):
    monkeypatch.setattr(installed_conf, "settings", lambda: conf_text.file_settings(SLURM_CONF))
    monkeypatch.setattr(host_slurm, "key_mark", lambda: "key")
    monkeypatch.setattr(mirror, "own_series", lambda: "24.11")
    monkeypatch.setattr(installed_conf, "FOLDER", tmp_path / "etc")
    member = pair.Member(tmp_path, True, BACKUP["address"])
    member.messages.mkdir()
    return member


def test_slurm_conf_names_both_and_the_shared_state():
    lines = {"SlurmctldHost=ctl(10.0.0.2)\nSlurmctldHost=ctl2(10.0.0.3)\n", "StateSaveLocation=/shared/state\n"}
    assert {line for line in lines if line in SLURM_CONF} == lines


def test_backup_starts_only_with_the_primarys_series_and_key(backup, monkeypatch):
    assert "does not name it" in guard.backups_obstacle(backup)
    mirror.publish(backup)
    assert guard.backups_obstacle(backup) is None
    monkeypatch.setattr(host_slurm, "key_mark", lambda: "old")
    assert "munge key" in guard.backups_obstacle(backup)
    monkeypatch.setattr(mirror, "own_series", lambda: "26.05")
    assert "it has Slurm 26.05, and the primary 24.11" in guard.backups_obstacle(backup)


@pytest.mark.parametrize(("silence", "kills"), [(2, 0), (11, 1)])
def test_controller_without_storage_is_killed_long_before_the_other_takes_over(backup, monkeypatch, silence, kills):
    commands, watch = [], guard.Guard(backup)
    monkeypatch.setattr(guard, "attempt", commands.append)
    monkeypatch.setattr(pair, "runs_slurmctld", lambda: True)
    watch.last_contact = time.monotonic() - silence
    watch.fence()
    assert commands == [["systemctl", "kill", "--signal=KILL", "slurmctld"]] * kills


def test_ids_are_skipped_once_when_the_primarys_lease_stands_still(backup, monkeypatch):
    state, now = backup.folder / "state/job_state", [100]
    state.parent.mkdir()
    head = bytes.fromhex("00000011") + b"PROTOCOL_VERSION\0" + bytes.fromhex("2a00 000000006b369c5e")
    state.write_bytes(head + (537).to_bytes(4, "big") + b"jobs")
    monkeypatch.setattr(job_ids.time, "monotonic", lambda: now[0])
    watch, next_ids = job_ids.PrimaryWatch(backup), []
    for word in "abbbbb":
        backup.lease(of_backup=False).write_text(word)
        watch.look()
        next_ids.append(int.from_bytes(state.read_bytes()[len(head) : -4], "big"))
        now[0] += 6
    assert next_ids == [537] * 3 + [10537] * 3
    assert state.read_bytes() == head + (10537).to_bytes(4, "big") + b"jobs"


def test_heartbeat_says_who_is_in_charge_and_nobody_is_without_the_storage(backup):
    primary = backup._replace(is_backup=False)
    assert (primary.is_in_charge(), backup.is_in_charge()) == (True, False)
    (backup.folder / "state").mkdir()
    (backup.folder / "state/heartbeat.new").write_bytes(pair.HEARTBEAT.pack(1, 1))
    assert (primary.is_in_charge(), backup.is_in_charge()) == (False, True)
    backup.messages.rmdir()
    assert (primary.is_in_charge(), backup.is_in_charge()) == (False, False)


def test_nothing_is_written_on_a_bare_mount_point(backup, monkeypatch):
    monkeypatch.setattr(pair, "runs_slurmctld", lambda: True)
    backup.messages.rmdir()
    for write in (lambda: mirror.publish(backup), backup.renew_lease):
        with pytest.raises(FileNotFoundError):
            write()
    assert list(backup.folder.iterdir()) == []


def test_mirror_copies_modes_and_removals_but_not_the_databases_secret(tmp_path):
    for name in ("a/slurm.conf", "a/jwt.key", "a/slurmdbd.conf", "b/topology.conf", "b/hooks/own"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "a/jwt.key").chmod(0o600)
    mirror.install(mirror.files_in(tmp_path / "a"), tmp_path / "b")
    assert sorted(map(str, contents(tmp_path / "b"))) == ["hooks/own", "jwt.key", "slurm.conf"]
    assert (tmp_path / "b/jwt.key").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("method", "calls"), [("rename", 0), ("rename", 1), ("symlink_to", 0)])
def test_move_that_was_killed_goes_on(tmp_path, monkeypatch, method, calls):
    local, shared, real, left = tmp_path / "local", tmp_path / "shared/records", getattr(Path, method), [None] * calls
    local.mkdir()
    (local / "cluster.json").write_text("ours")

    def dying(*arguments):
        if not left:
            raise KilledError
        left.pop()
        return real(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Path, method, dying)
        with pytest.raises(KilledError):
            moving.share(local, shared, "cluster.json")
    moving.share(local, shared, "cluster.json")
    assert (local.readlink(), [path.name for path in local.iterdir()]) == (shared, ["cluster.json"])
    moving.take_back(local)
    assert (local.is_symlink(), (local / "cluster.json").read_text(), shared.exists()) == (False, "ours", False)


def move_without_renames(tmp_path, monkeypatch, number):
    def refuse(*_paths):
        raise OSError(number, os.strerror(number))

    for name in ("shared/job_state", "local/stale"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(name)
    monkeypatch.setattr(Path, "rename", refuse)
    monkeypatch.setattr(state_move, "run", lambda *_, **__: "")
    state_move.StateMove(tmp_path / "shared", tmp_path / "local", False).begin()


@pytest.mark.parametrize("number", [errno.EBUSY, errno.EXDEV], ids=["mount point", "overlay root"])
def test_state_moves_into_a_folder_that_cannot_be_renamed(tmp_path, monkeypatch, number):
    move_without_renames(tmp_path, monkeypatch, number)
    assert sorted(map(str, contents(tmp_path))) == ["local/job_state", "shared/.moving", "shared/job_state"]


def test_move_that_fails_otherwise_is_one_to_roll_back(tmp_path, monkeypatch):
    with pytest.raises(ClusterError, match=r"Cannot move Slurm's state .*Input/output error"):
        move_without_renames(tmp_path, monkeypatch, errno.EIO)
    assert (tmp_path / "local/stale").exists()


@pytest.mark.parametrize("has_own", [True, False])
def test_another_clusters_folder_is_not_taken(tmp_path, has_own):
    for name in ("shared", "local")[: 1 + has_own]:
        (tmp_path / name).mkdir()
        (tmp_path / name / "cluster.json").write_text(name)
    before = contents(tmp_path)
    with pytest.raises(ClusterError, match="in use by a cluster"):
        moving.share(tmp_path / "local", tmp_path / "shared", "cluster.json")
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("source", "found"),
    [("10.0.0.9:/a", {"10.0.0.9"}), ("[fd00::9]:/a", {"fd00::9"}), ("//10.0.0.9/a", {"10.0.0.9"}), ("/dev/sda", set())],
)
def test_server_of_a_mount(source, found):
    assert set(failover_proof.server_addresses(source)) == found
