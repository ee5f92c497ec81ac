"""Which Slurm a cluster gets, and which controller its nodes accept."""

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory.site import ADOPT, UPGRADE, Host, Site
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._preflight import preflight, version_checks
from builders import ROLE_SETTINGS, facts

RUNNING = {"slurm_build_version": "25.11.8", "common_slurm_uid": 870, "common_slurm_gid": 871}


def check(variables=None, playbook="site.yml", node=None, **controller):
    controller = {"kept_settings": RUNNING, "recorded_controller": {"hostname": "ctl"}, **controller}
    all_facts = {"ctl": facts("ctl", "10.0.0.1/24", **controller), "n1": facts("n1", "10.0.0.2/24", **node or {})}
    hosts = {
        name: Host(name, each, *ROLE_SETTINGS.of_host(variables or {}, RUNNING)) for name, each in all_facts.items()
    }
    groups = {"all": list(hosts), "slurm_controller": ["ctl"], "slurm_compute": ["n1"]}
    return " ".join(preflight.check(Site(hosts, "ctl", groups, list(hosts), playbook=playbook)).blockers)


def test_cluster_keeps_its_version_and_ids_although_the_defaults_differ():
    assert check(slurm_account={"uid": 870, "gid": 871, "uid_owner": "slurm", "gid_owner": "slurm"}) == ""


@pytest.mark.parametrize(("playbook", "is_refused"), [("site.yml", True), (UPGRADE, False), (ADOPT, False)])
def test_newer_version_needs_its_playbook(playbook, is_refused):
    assert ("only playbooks/upgrade.yml" in check({"slurm_build_version": "26.05.6"}, playbook)) is is_refused


@pytest.mark.parametrize(
    ("old", "new"), [("22.05.8", "24.11.5"), ("23.02.7", "25.05.9"), ("24.11.5", "26.11.0"), ("24.11.5", "24.11.4")]
)
def test_jump_or_downgrade_is_refused(old, new):
    with pytest.raises(ClusterError, match=f"{old}.*{new}|{new}.*{old}"):
        version_checks.check_upgrade(old, new)


def test_oldest_release_that_24_11_reads_may_be_adopted():
    assert (
        check(
            {"slurm_build_version": "24.11.5", "slurm_build_checksum": "0" * 64},
            ADOPT,
            kept_settings={"slurm_build_version": "23.02.7"},
        )
        == ""
    )


@pytest.mark.parametrize(("known", "is_refused"), [(["n1"], False), (["ctl"], True), ([], True)])
def test_node_with_jobs_needs_a_controller_that_has_its_state(known, is_refused):
    node = {"is_slurm_node": True, "slurm_node_name": "n1", "running_jobs": ["7"]}
    assert ("playbooks/restore.yml" in check(node=node, known_nodes=known)) is is_refused


def test_half_restored_controller_is_not_started():
    assert "playbooks/restore.yml was cut short" in check(
        takeover={"playbook": "playbooks/restore.yml", "is_complete": False}
    )


def test_adoption_locks_nobody_out():
    assert "lock everyone out" in check(
        playbook=ADOPT, node={"foreign_slurm": "/usr/bin/scontrol", "has_slurm_pam": True}
    )
