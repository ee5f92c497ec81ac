"""Networks as sites have them, from `ip`'s output to the address on record."""

import ipaddress

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._host import host_network
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import cluster_addresses, node_manifest
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory import addressing
from builders import facts, record

PRIVATE_ROUTE = [{"dst": "10.0.0.0/16", "gateway": "10.0.0.1", "dev": "enp7s0"}]


def host(default, routes=(), **links):
    return {name.replace("_", "-"): cidr for name, cidr in links.items()}, default, list(routes)


def identities(monkeypatch, hosts, subnet="", recorded=None):
    found = {}
    for name, (links, default, routes) in hosts.items():
        interfaces = {link: ipaddress.ip_interface(cidr) for link, cidr in links.items()}
        listing = [
            {
                "ifname": link,
                "addr_info": [{"local": str(each.ip), "prefixlen": each.network.prefixlen, "scope": "global"}],
            }
            for link, each in interfaces.items()
        ]
        answers = {"route": [{"dst": "default", "dev": default}, *routes], "address": listing}
        monkeypatch.setattr(host_network, "ip_json", lambda kind, *_rest, answers=answers: answers[kind])
        found[name] = facts(name, addresses=host_network.addresses(), recorded_hosts=recorded or {})
    result, problems = addressing.identities(found, list(hosts), "head", subnet)
    assert problems == []
    return result


FABRIC = {
    "head": host("eth0", eth0="10.0.1.5/24"),
    "gpu1": host("eth0", eth0="10.0.2.11/24", rdma0="10.224.0.11/12"),
    "gpu2": host("eth0", eth0="10.0.3.12/24", rdma0="10.224.0.12/12"),
}
LONE_ADDRESSES = {
    "head": host("eth0", PRIVATE_ROUTE, eth0="11.0.0.5/32", enp7s0="10.0.0.2/32"),
    "gpu1": host("eth0", PRIVATE_ROUTE, eth0="11.0.9.7/32", enp7s0="10.0.0.3/32"),
}
NAMED_BRIDGE = {
    "head": host("eno1", eno1="10.20.0.1/24"),
    "gpu1": host("", br_mgmt="10.20.0.11/24", docker0="172.17.0.1/16", br_3fa85f641b2c="172.18.0.1/16"),
}


@pytest.mark.parametrize(
    ("hosts", "subnet", "addresses"),
    [
        (FABRIC, "", "10.0.1.5 10.0.2.11 10.0.3.12"),
        (LONE_ADDRESSES, "", "10.0.0.2 10.0.0.3"),
        (NAMED_BRIDGE, "10.20.0.0/24", "10.20.0.1 10.20.0.11"),
        (NAMED_BRIDGE, "", "10.20.0.1 10.20.0.11"),
        # A DPU's or a BMC's own link has one address on every host.
        (
            {
                "head": host("eth0", tmfifo="192.168.100.1/30", eth0="10.0.1.5/24"),
                "gpu1": host("eth0", tmfifo="192.168.100.1/30", eth0="10.0.2.5/24"),
            },
            "",
            "10.0.1.5 10.0.2.5",
        ),
        # The controller faces the world, and its nodes only itself.
        (
            {"head": host("eth0", eth0="11.0.0.5/24", eth1="10.1.0.1/16"), "gpu1": host("eth0", eth0="10.1.3.4/16")},
            "",
            "10.1.0.1 10.1.3.4",
        ),
    ],
)
def test_hosts_get_the_addresses_at_which_they_meet_the_controller(monkeypatch, hosts, subnet, addresses):
    assert [each["address"] for each in identities(monkeypatch, hosts, subnet).values()] == addresses.split()


def test_a_lone_address_has_the_subnet_that_is_routed_to_it(monkeypatch):
    assert identities(monkeypatch, LONE_ADDRESSES)["gpu1"]["network"] == "10.0.0.0/16"


def test_a_recorded_address_stays(monkeypatch):
    recorded = {"gpu1": {"inventory_name": "gpu1", "address": "11.0.9.7"}}
    assert identities(monkeypatch, LONE_ADDRESSES, recorded=recorded)["gpu1"]["address"] == "11.0.9.7"


def test_a_host_is_listed_whatever_its_resolver_says_and_keeps_its_domain():
    found = {"head": facts("head", "10.0.0.1/24", dns_addresses=["10.0.0.1"], full_name="head.example.org")}
    identity = addressing.identities(found, ["head"], "head", "")[0]["head"]
    assert cluster_addresses.hosts_lines({"head": identity}) == ["10.0.0.1 head.example.org head"]


def test_all_ports_open_to_compute_and_login_hosts_and_to_no_other_address():
    records = {f"n{number}": record(f"n{number}", f"10.0.0.{number}") for number in (4, 5, 6)}
    for name, address, is_login in (("ctl", "10.0.0.7", False), ("login", "10.0.0.9", True)):
        records[name] = {**record(name, address), "found": {}, "wanted": {"login": is_login}}
    assert node_manifest.entries(node_manifest.render(records, []), "peer") == [
        "10.0.0.4/31",
        "10.0.0.6/32",
        "10.0.0.9/32",
    ]
