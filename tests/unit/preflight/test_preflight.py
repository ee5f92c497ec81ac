import hashlib

import pytest
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory import addressing
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory.site import Host, Site
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._preflight import inventory_checks, preflight
from builders import ROLE_SETTINGS, facts, findings, system


def check(*arguments, **node_facts):
    found = findings(*arguments, **node_facts)
    return found.blockers, found.warnings


def test_healthy_site_has_no_finding():
    assert check() == ([], [])


def test_values_typed_as_text_are_accepted():
    variables = {
        "mpich_enabled": "yes",
        "common_wait_seconds": "8",
        "slurm_reserved_memory_mb": 512,
        "slurm_time_servers": "a, b",
    }
    assert check(variables) == ([], [])


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ({"all": []}, "The inventory has no hosts"),
        ({"all": ["a"], "slurm_compute": ["a"]}, "slurm_controller has no host. List"),
        ({"all": ["a"], "slurm_controllers": ["a"], "slurm_compute": ["a"]}, "Rename the group slurm_controllers"),
        (
            {"all": ["a", "b"], "slurm_controller": ["a", "b"], "slurm_compute": ["a"]},
            "a, b: all are in slurm_controller",
        ),
        ({"all": ["a"], "slurm_controller": ["a"]}, "slurm_compute has no host"),
    ],
)
def test_bad_groups(groups, message):
    [blocker] = inventory_checks.blockers(groups, 1)
    assert message in blocker


def test_job_slicing_is_refused():
    assert "slicing" in inventory_checks.blockers({"all": ["a"]}, "3")[0]


@pytest.mark.parametrize(
    ("node_facts", "message"),
    [
        ({"clock_offset": -400}, "n1: its clock is 400 s behind ctl's"),
        ({"os": system("el8")}, "n1: el8 on x86_64 is not"),
        (
            {"slurm_account": {"uid": 990, "gid": 64030, "uid_owner": None, "gid_owner": "slurm"}},
            "n1: the user slurm has uid 990",
        ),
        ({"foreign_slurm": "/etc/slurm/slurm.conf"}, "n1: /etc/slurm/slurm.conf belongs to a Slurm that"),
        ({"is_slurm_node": True}, "n1: it is a node of a cluster that ctl has no records of"),
        ({"is_root": False}, "n1: Ansible does not become root"),
        ({"unsettled": ["cloud-init is still running"]}, "n1: cloud-init is still running"),
        ({"packages": {"slurm-smd": "26.11.0-1"}}, "n1: Slurm 26.11.0 is installed, and going back"),
        ({"packages": {"slurm-smd": "24.05.1-1"}}, "n1: Slurm 26.05.6 cannot read the state of 24.05.1"),
        ({"node": "ctl.other.org"}, "ctl, ctl.other.org: all would be the node 'ctl'"),
        ({"node": "ALL"}, "ALL: Slurm reserves the node name"),
        ({"address": "10.0.0.1/24"}, "ctl, n1: both have 10.0.0.1"),
    ],
)
def test_host_blockers_name_host_and_cause(node_facts, message):
    [blocker] = check(**node_facts)[0]
    assert blocker.startswith(message)


def test_node_is_not_upgraded_ahead_of_the_controller():
    controller_facts = facts("ctl", "10.0.0.1/24", packages={"slurm-smd": "25.11.8-1"}, recorded_controller={"a": 1})
    all_facts = {"ctl": controller_facts, "n1": facts("n1", "10.0.0.2/24")}
    hosts = {name: Host(name, each, *ROLE_SETTINGS.of_host({})) for name, each in all_facts.items()}
    blockers = preflight.check(Site(hosts, "ctl", {"all": list(hosts)}, hosts_in_run=["n1"])).blockers
    assert blockers == ["n1: Slurm 26.05.6 cannot join a controller on 25.11.8. Upgrade that first."]


def test_upgrade_over_three_releases_is_allowed():
    assert check(packages={"slurm-smd": "24.11.5-1.gpuhpc0.debian13"})[0] == []


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"mpich_enabled": "maybe"}, "ctl, n1: mpich_enabled is 'maybe'. Set it to true or false."),
        ({"mpich_enabled:\xa0false": None}, "has stray characters in its name"),
        ({"slurm_conf": None}, "slurm_conf is set to nothing"),
        ({"cuda_version": 12.9}, "cuda_version is 12.9. Set it to text, in quotes."),
        ({"cuda_version": "12.9"}, "a release such as 12.9.1"),
        ({"slurm_build_version": "23.11.4"}, "24.11 or newer"),
        ({"slurm_build_version": "25.05.8"}, "needs its tarball's SHA-256"),
        ({"slurm_build_patches": "/no/such.patch"}, "no file on the control machine"),
        ({"slurm_build_prebuilt_dir": "/no/such"}, "holds 0 files named like slurm-smd_"),
        ({"slurm_partitions": {"gpu": {"groups": ["gpus"]}}}, "names the group gpus, which the inventory lacks"),
        ({"slurm_subnet": "10.0.0"}, "Set it to an IPv4 subnet"),
        ({"slurm_time_servers": "a\nb"}, "Set it to host names"),
        ({"ephemeral_disk_device": "/dev/sdb"}, "swap at boot"),
        ({"mpich_prefix": "/opt/my mpi"}, "without spaces"),
    ],
)
def test_variable_blockers_name_the_variable(variables, message):
    [blocker] = check(variables)[0]
    assert message in blocker


@pytest.mark.parametrize("key", ["secret", ["secret"]])
def test_bad_munge_key_is_not_shown(key):
    [blocker] = check({"munge_key": key})[0]
    assert "munge_key is" in blocker
    assert "secret" not in blocker


def test_local_tarball_is_held_against_its_checksum(tmp_path):
    (tmp_path / "slurm.tar").write_bytes(b"tar")
    variables = {"slurm_build_source": str(tmp_path / "slurm.tar")}
    assert "correct slurm_build_checksum" in check(variables)[0][0]
    assert check({**variables, "slurm_build_checksum": f"SHA256:{hashlib.sha256(b'tar').hexdigest().upper()}"})[0] == []


@pytest.mark.parametrize(
    ("node_facts", "message"),
    [
        ({"pci_gpus": ["20b0"], "driver": {"installed": True, "version": "550.1"}}, "n1: before CUDA 13, nvcc"),
        ({"local_home": "b"}, "ctl, n1: /home is not shared"),
        ({"login_user": {"name": "admin", "uid": 1001}}, "The uid of admin differs (1000 on ctl; 1001 on n1)"),
        ({"address": "44.0.0.2/24"}, "n1: a public address and no active firewalld or ufw"),
    ],
)
def test_warnings(node_facts, message):
    blockers, [warning] = check(**node_facts)
    assert not blockers
    assert warning.startswith(message)


def addresses(subnet="", **cidrs):
    all_facts = {name: facts(name, *each) for name, each in cidrs.items()}
    identities, problems = addressing.identities(all_facts, list(cidrs), "ctl", subnet)
    return [identity["address"] for identity in identities.values()] + problems


def test_addresses_prefer_a_shared_private_subnet_to_the_default_route():
    assert addresses(ctl=["44.0.0.1/24", "10.0.0.1/24"], n1=["44.0.0.2/24", "10.0.0.2/24"]) == ["10.0.0.1", "10.0.0.2"]


def test_named_subnet_decides():
    assert addresses("10.9.0.0/16", ctl=["10.0.0.1/24", "10.9.1.1/24"], n1=["10.0.0.2/24"]) == [
        "10.9.1.1",
        "n1: no IPv4 address fits 10.9.0.0/16 (`ip address` shows 10.0.0.2/24). Give it one, or correct slurm_subnet.",
    ]


def test_lone_host_without_an_address_uses_loopback():
    assert addresses(ctl=[]) == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("inventory_name", "recorded", "name"),
    [
        ("gpu1.example.org", {}, "gpu1"),
        ("10.0.0.1", {}, "vm"),
        ("localhost", {}, "vm"),
        ("localhost", {"old": {"inventory_name": "localhost", "address": "10.0.0.1"}}, "old"),
    ],
)
def test_node_names(inventory_name, recorded, name):
    all_facts = {inventory_name: facts("vm.internal", "10.0.0.1/24", recorded_hosts=recorded)}
    assert addressing.identities(all_facts, [inventory_name], inventory_name, "")[0][inventory_name]["name"] == name
