import json
from types import SimpleNamespace

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base import hostlist
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._fabric import ibnetdiscover
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm.slurmctld import Jobs
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import (
    cabling,
    config_files,
    fabric_manifest,
    topology,
)
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory import fabric_maps
from builders import cluster, job, record
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted_site import Site, job_on

from lab.fat_trees import FatTree

# The shapes of line that ibnetdiscover prints: a chassis's ports, a router, and an adapter's own section.
LISTING = """\
# Topology file: generated on Thu Jan  1 00:00:00 2026
Chassis 1 (guid 0x1)
switchguid=0xa1(a1)
Switch\t36 "S-00000000000000a1"\t\t# "MF0;rack 1 "top":SX/U1" enhanced port 0 lid 3 lmc 0
[1]\t"H-0000000000000010"[2](12) \t\t# "n1 HCA-1" lid 4 4xEDR
[2][ext 7]\t"H-0000000000000020"[1](21) \t\t# "n1 HCA-1" lid 5 4xEDR
[3]\t"S-00000000000000b1"[4][ext 9]\t\t# "spine" lid 1 4xEDR
[4]\t"R-0000000000000030"[1](31) \t\t# "router" lid 6 4xEDR

Ca\t2 "H-0000000000000010"\t\t# "n1 HCA-1"
[2](12) \t"S-00000000000000a1"[1]\t\t# lid 4 lmc 0 "leaf" lid 3 4xEDR
[1](11) \t"H-0000000000000040"[1](41) \t\t# lid 7 lmc 0 "back to back" lid 8 4xEDR
"""
TREES = st.builds(FatTree, st.integers(1, 60), st.integers(1, 9), st.integers(1, 4), st.integers(1, 3))


def cabled(tree):
    own = [record(f"n{number}", f"10.0.1.{number}", gpus=1) for number in range(tree.nodes)]
    for number, each in enumerate(own):
        each["found"]["ports"] = tree.ports(number)
    hostvars = SimpleNamespace(raw_get=lambda _name: {"fabric_map": json.dumps(ibnetdiscover.cables(tree.listing()))})
    return {each["name"]: each for each in fabric_maps.with_cables(own, ["n0"], hostvars)}


def in_domains(**domains):
    own = {name: record(name, f"10.0.1.{number}", gpus=1) for number, name in enumerate(domains)}
    for name, domain in domains.items():
        own[name]["found"] |= {"nvlink_domain": domain} if domain else {}
    return own


def lines_of(records, **variables):
    files = config_files.render(cluster(follows_fabric=True, **variables), records)
    return [line for line in files.get("topology.conf", "").splitlines() if not line.startswith("#")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_listing_is_read_by_guid(newline):
    found = ibnetdiscover.cables(LISTING.replace("\n", newline))
    assert {guid.lstrip("0"): end["switch_port"] for guid, end in found.items()} == {"12": "1", "21": "2", "31": "4"}
    assert {(end["switch_name"], *end["uplinks"]) for end in found.values()} == {
        ("MF0;rack 1 top :SX/U1", "00000000000000b1")
    }


@settings(max_examples=60, deadline=None)
@given(TREES, st.data())
def test_every_node_appears_once_under_one_root(tree, data):
    records = cabled(tree)
    for name in data.draw(st.sets(st.sampled_from(sorted(records)), max_size=3)):
        ports = records[name]["found"]["ports"]
        other = records[data.draw(st.sampled_from(sorted(records)))]["found"]["ports"]
        # A stray cable, a lost one, or none known.
        records[name]["found"]["ports"] = data.draw(st.sampled_from([ports[1:] + other[:1], ports[1:], []]))
    if not (lines := [dict(word.split("=") for word in line.split()) for line in lines_of(records)]):
        assert topology.tree(records) is None
        return
    below = {
        key: [name for line in lines for name in hostlist.expand(line.get(key, ""))] for key in ("Nodes", "Switches")
    }
    assert sorted(below["Nodes"]) == sorted(records)
    assert sorted([*below["Switches"], "root"]) == sorted(line["SwitchName"] for line in lines)


@settings(max_examples=40, deadline=None)
@given(TREES)
def test_rails_merge_into_one_leaf_for_each_unit(tree):
    units = [
        [f"n{number}" for number in range(tree.nodes) if tree.unit(number) == unit]
        for unit in range(tree.unit(tree.nodes - 1) + 1)
    ]
    found = topology.tree(cabled(tree))
    assert [leaf.nodes for leaf in found.groups] == units if len(units) > 1 else found is None


def test_three_levels_with_a_stray_cable_and_a_node_without_a_place():
    records = {**cabled(FatTree(12, 3, 4, 2)), "cpu": record("cpu")}
    records["n0"]["found"]["ports"][0] = records["n11"]["found"]["ports"][0]
    assert lines_of(records) == [
        *(f"SwitchName=leaf{at + 1} Nodes=n[{span}]" for at, span in enumerate(("0-2", "3-5", "6-8", "9-11"))),
        "SwitchName=unplaced Nodes=cpu",
        "SwitchName=pod1 Switches=leaf[1-2]",
        "SwitchName=pod2 Switches=leaf[3-4]",
        "SwitchName=root Switches=pod[1-2],unplaced",
    ]


def test_smaller_rack_is_filled_to_the_base_size():
    records = in_domains(a1="A", a2="A", a3="A", b1="B")
    assert lines_of(records) == [
        "BlockName=block1 Nodes=a[1-3]",
        "BlockName=block2 Nodes=b1,gpuhpc-gap2-[2-3]",
        "BlockSizes=3",
    ]


def test_blocks_need_each_partition_inside_or_outside():
    records = in_domains(a1="A", a2="A", b1="B", b2="B", cpu="")
    assert topology.find(records, {"all": list(records)}) is None
    assert topology.find(records, {"gpu": ["a1", "a2", "b1", "b2"], "cpu": ["cpu"]}).is_blocks


def test_boards_that_are_each_their_own_domain_are_no_blocks():
    assert lines_of(in_domains(a="A", b="B")) == []


def test_node_reads_its_own_ports_from_the_manifest():
    records = cabled(FatTree(11, 2, 2))
    ports = fabric_manifest.ports_of(fabric_manifest.render(cluster(), records), "n1")
    assert list(map(cabling.with_place, ports)) == list(map(cabling.with_place, records["n1"]["found"]["ports"]))


def test_record_keeps_a_port_that_is_down_or_slow_until_the_admin_accepts():
    first, second = FatTree(1, rails=2).ports(0)
    now = [{**first, "adapter": "ibp1s0", "gbps": 100}]
    assert cabling.reconcile([first, second], now, accept=False) == [{**first, "adapter": "ibp1s0"}, second]
    assert cabling.reconcile([first, second], now, accept=True) == now


def test_running_cluster_is_told_and_changes_only_when_the_admin_agrees(tmp_path):
    site, records = Site(tmp_path), cabled(FatTree(4, 2)).values()
    assert "leaf1 has n[0-1]" in " ".join(site.apply(*records, settings={})["warnings"])
    assert "TopologyPlugin" not in site.conf()
    site.apply(settings={"topology": "generate"})
    site.apply(settings={})
    assert "TopologyPlugin=topology/tree" in site.conf()
    site.apply(removed=["n2", "n3"])
    assert ("TopologyPlugin" in site.conf(), (tmp_path / "etc/topology.conf").exists()) == (False, False)


def test_blocks_are_refused_for_a_queued_job_that_names_nodes_of_too_many(tmp_path):
    site, records = Site(tmp_path), in_domains(g1="A", g2="A", g3="B", g4="B")
    site.apply(*records.values(), accept=["g1", "g2"])
    site.slurm.queued = [job(1, ReqNodes="g[1-2]", NumNodes=2), job(2, ReqNodes="g[1-3]", NumNodes=3)]
    site.slurm.queued.append(job(3, ReqNodes="g[1,3]", NumNodes=2))
    with pytest.raises(ClusterError, match=r"(?s)too many blocks.*slurm_accept_job_loss=3$"):
        site.apply(settings={"topology": "generate"})


def test_sites_own_file_wins(tmp_path):
    site, own = Site(tmp_path), "SwitchName=s Nodes=n[0-3]\n"
    site.apply(*cabled(FatTree(4, 2)).values(), settings={"topology": "generate"})
    site.apply(settings={"topology": "generate", "extra_files": {"topology.conf": own}})
    assert (tmp_path / "etc/topology.conf").read_text() == own


def test_imex_waits_for_an_empty_queue_and_new_peers_for_an_idle_domain(tmp_path):
    site, (*known, late) = Site(tmp_path), in_domains(a1="A", a2="A", a3="A").values()
    site.slurm.job_answers = [job_on("g1")]
    site.apply(*known, settings={"topology": "generate"})
    assert "SwitchType" not in site.conf()
    site.slurm.job_answers = [Jobs()]
    site.apply()
    assert "SwitchType=switch/nvidia_imex" in site.conf()
    site.slurm.job_answers = [job_on("a1")]
    site.apply(late)
    assert "#imex 10.0.1.0 10.0.1.1\n#awaits-imex a3\n" in "".join(site.files().values())
    site.slurm.job_answers = [job_on("g1")]
    site.apply()
    assert "#imex 10.0.1.0 10.0.1.1 10.0.1.2\n" in "".join(site.files().values())


def test_node_that_changes_its_domain_gets_the_new_ones_peers_and_the_old_one_restarts_nothing(tmp_path):
    site, before = Site(tmp_path), in_domains(a1="A", a2="A", b1="B", b2="B")
    site.apply(*before.values(), settings={"topology": "generate"})
    site.apply(in_domains(a1="A", a2="B")["a2"], accept=["a2"])
    a1, a2, b1, b2 = (each["address"] for each in before.values())
    manifest = "".join(site.files().values())
    assert [fabric_manifest.imex_peers_of(manifest, each) for each in (a1, a2)] == [[a1, a2], [a2, b1, b2]]
