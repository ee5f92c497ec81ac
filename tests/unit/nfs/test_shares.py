import os
import subprocess
from contextlib import nullcontext
from pathlib import Path

import jinja2
import pytest
from ansible.plugins.filter.core import FilterModule
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._nfs import hidden_files, nfs_mounts
from builders import COLLECTION, findings

KEYS = "admin/.ssh/authorized_keys"


def tree(folder, files):
    folder.mkdir()
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize(
    ("local", "shared", "hidden"),
    [
        ({KEYS: "a\n"}, {KEYS: "b\n# c\na"}, []),
        ({KEYS: "a\nb\n"}, {KEYS: "a\n"}, [KEYS]),
        ({KEYS: "a\n"}, {"admin/x": ""}, ["admin/.ssh"]),
        ({"admin/.bash_history": ""}, {}, ["admin"]),
        ({"admin/.bash_history": "", "admin/.ansible/tmp/x": "", "lost+found/x": ""}, {"admin/x": ""}, []),
        ({"ada/deep/data": "new text", "ada/same": "x"}, {"ada/deep/data": "old", "ada/same": "x"}, ["ada/deep/data"]),
        ({"ada/deep/.bash_history": "data"}, {"ada/x": ""}, ["ada/deep/.bash_history"]),
        ({"data": "x"}, {"data/x": ""}, ["data"]),
    ],
)
def test_what_a_mount_would_hide(local, shared, hidden, tmp_path, monkeypatch):
    monkeypatch.setattr(hidden_files, "acting_as", lambda *_: nullcontext())
    found = hidden_files.hidden(tree(tmp_path / "local", local), tree(tmp_path / "share", shared))
    assert [str(path.relative_to(tmp_path / "local")) for path in found] == hidden


def test_sites_own_fstab_line_is_never_doubled():
    share = nfs_mounts.Share(Path("/no-such-work"), "/srv/work", "10.0.0.1", "hard")
    line = "10.0.0.1:/srv/work /no-such-work nfs hard,bg,nofail,_netdev 0 0"
    ours = f"# BEGIN gpuhpc.cluster shares\n{line}\n# END gpuhpc.cluster shares\n"
    assert nfs_mounts.converge([share], ours, check_mode=True) == ([share], line)
    with pytest.raises(ClusterError, match="/etc/fstab has a line for /no-such-work"):
        nfs_mounts.converge([share], "/dev/sdb /no-such-work/ ext4 defaults 0 2\n", check_mode=True)


@pytest.fixture
def caches(tmp_path):
    """What the task prolog prints, given folders and an environment."""
    templates = jinja2.Environment(trim_blocks=True)
    templates.filters.update({name: FilterModule().filters()[name] for name in ("quote", "regex_replace")})
    text = templates.from_string((COLLECTION / "roles/nfs/templates/gpuhpc-caches.sh.j2").read_text()).render(
        nfs_work_folder=f"{tmp_path}/work", ephemeral_disk_mount_point=f"{tmp_path}/disk", nfs_caches={"HF_HOME": "hf"}
    )
    hook = tree(tmp_path / "task-prolog.d", {"caches": text}) / "caches"

    def run(folders, **variables):
        for folder in folders:
            (tmp_path / folder).mkdir(parents=True)
        output = subprocess.check_output(["sh", hook], env={"PATH": os.defpath, "USER": "ada", **variables}, text=True)
        return [line.replace(str(tmp_path), "") for line in output.splitlines() if "HF_HOME" in line]

    return run


def test_cache_is_made_in_the_work_folder_on_first_use(caches):
    assert caches(["work", "disk/users/ada"]) == ["export HF_HOME=/work/ada/.cache/hf"]


def test_cache_falls_back_to_the_ephemeral_disk(caches):
    assert caches(["disk/users/ada"]) == ["export HF_HOME=/disk/users/ada/.cache/hf"]


def test_cache_of_another_host_is_dropped_but_the_users_own_stays(caches):
    assert caches([], GPUHPC_USER_CACHE="/far", HF_HOME="/far/hf") == ["unset HF_HOME"]
    assert caches(["work"], GPUHPC_USER_CACHE="/far", HF_HOME="/mine") == []


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"nfs_server": "filer:/home"}, "its folders in nfs_shares"),
        ({"nfs_shares": {"/work": "/a *(rw,no_root_squash)"}}, "is no valid name"),
        ({"nfs_server": "CTL.example.org"}, "For the cluster's host write ctl"),
        ({"nfs_shares": {"/": "/a"}}, "is no valid name"),
        ({"nfs_mount_options": "hard 0 0"}, "options with commas"),
        ({"nfs_caches": {"HF_HOME": "$(id)"}}, "is no valid name"),
    ],
)
def test_bad_setting_is_refused_before_any_change(variables, message):
    assert message in " ".join(findings(variables).blockers)
