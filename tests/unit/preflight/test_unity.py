"""What all hosts must share, and one node for each machine."""

import base64

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import munge_keys
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory import addressing, naming
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory.site import ROTATE, Host, Site
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._preflight import unity_checks
from builders import ROLE_SETTINGS, facts

OLD_KEY, NEW_KEY = (base64.b64encode(bytes([number]) * 32).decode() for number in (1, 2))
RECORDED = {name: {"inventory_name": name, "address": f"10.0.0.{n}"} for n, name in enumerate(["ctl", "n1", "n2"], 1)}


def controller(recorded=RECORDED, **changes):
    shared = {
        "SlurmdPort": {"value": "6818", "is_the_sites": False},
        "AuthInfo": {"value": "ttl=9", "is_the_sites": True},
    }
    own = {"recorded_controller": {"address": "10.0.0.1"}, "recorded_hosts": recorded, "shared_settings": shared}
    return facts("ctl", "10.0.0.1/24", munge_key_mark=munge_keys.mark_of_setting(OLD_KEY), **own, **changes)


def blockers(limit, variables=None, of_n1=None, playbook="site.yml", address="10.0.0.1", **changes):
    variables = {"slurm_conf": {"authinfo": "ttl=9"}, **(variables or {})}
    hosts = {"ctl": Host("ctl", controller(**changes), *ROLE_SETTINGS.of_host(variables))}
    if "n1" in limit:
        hosts["n1"] = Host("n1", facts("n1"), *ROLE_SETTINGS.of_host({**variables, **(of_n1 or {})}))
    groups = {"slurm_controller": ["ctl"], "slurm_compute": ["n1", "n2", "not_yet_built"]}
    site = Site(hosts, "ctl", groups, limit.split(), playbook=playbook)
    return " ".join(unity_checks.blockers(site, {"ctl": {"address": address}}))


@pytest.mark.parametrize(
    ("change", "what"),
    [
        ({"variables": {"munge_key": NEW_KEY}}, "key"),
        ({"playbook": ROTATE}, "key"),
        ({"has_unfinished_rotation": True}, "key"),
        ({"variables": {"slurm_conf": {"AuthInfo": "ttl=9", "slurmdport": 7000}}}, "SlurmdPort"),
        ({"variables": {"slurm_conf": {}}}, "AuthInfo"),
        ({"address": "10.1.0.1"}, "address of the controller"),
    ],
)
def test_shared_setting_changes_on_all_hosts_or_on_none(change, what):
    assert f"A new {what} would cut off n2." in blockers("ctl n1", **change)
    assert blockers("ctl n1 n2", **change) == ""


def test_limit_is_free_where_nothing_shared_changes():
    assert blockers("ctl", {"munge_key": OLD_KEY, "slurm_conf": {"AuthInfo": "ttl=9", "SlurmdPort": 6818}}) == ""
    assert blockers("n1", {"slurm_conf": {"SlurmdPort": 7000}}) == ""


def test_key_for_one_host_is_refused_without_being_shown():
    text = blockers("ctl n1 n2", of_n1={"munge_key": NEW_KEY})
    assert (text.startswith("n1: munge_key is not the key of ctl"), NEW_KEY[:12] in text) == (True, False)


def identify(inventory, recorded=RECORDED, **hosts):
    found, problems = addressing.identities({"ctl": controller(recorded), **hosts}, ["ctl", *inventory], "ctl", "")
    names = {host: each["name"] for host, each in found.items()}
    return naming.renames(names, recorded), " ".join(problems)


def node(name, last, jobs=()):
    return facts("ubuntu", f"10.0.0.{last}/24", is_slurm_node=True, slurm_node_name=name, running_jobs=list(jobs))


@pytest.mark.parametrize("machine", [node("n1", 2), node("n1", 9, ["7"])], ids=["by address", "by its jobs"])
def test_renamed_host_is_recognised(machine):
    assert identify(["big", "n2"], big=machine) == ({"big": {"name": "n1", "new_name": "big"}}, "")


@pytest.mark.parametrize("host", ["n1.example.org", "10.0.0.2"])
def test_other_way_to_reach_a_host_keeps_its_node(host):
    assert identify([host], **{host: node("n1", 2)}) == ({host: {"name": "n1", "new_name": "n1"}}, "")


def test_rename_that_was_cut_short_goes_on():
    recorded = {**RECORDED, **{name: {"inventory_name": "big", "address": "10.0.0.2"} for name in ("n1", "big")}}
    assert identify(["big"], recorded, big=node("n1", 2)) == ({"big": {"name": "n1", "new_name": "big"}}, "")


def test_copy_of_a_nodes_disk_is_a_new_node():
    assert identify(["n1", "n3"], n3=node("n1", 9)) == ({}, "")


@pytest.mark.parametrize(
    ("inventory", "hosts", "cause"),
    [
        (["n1", "twin"], {"twin": node("n1", 2)}, "its address 10.0.0.2 is on record for n1"),
        (["new"], {"new": facts("new", "10.0.0.2/24")}, "its address 10.0.0.2 is on record for n1"),
        (["n1", "n2"], {"n1": node("n2", 3, ["7"]), "n2": node("n1", 2)}, "it runs jobs as the node n2"),
    ],
    ids=["listed twice", "address taken over", "names swapped"],
)
def test_one_machine_is_one_node(inventory, hosts, cause):
    assert cause in identify(inventory, **hosts)[1]
