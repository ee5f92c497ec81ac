import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import (
    cluster_addresses,
    config_files,
    node_lines,
)
from builders import cluster, record


def lines(*records, **settings):
    by_name = {each["name"]: each for each in records or [record("n1")]}
    return config_files.render(cluster(**settings), by_name)["slurm.conf"].splitlines()


def starting(prefix, all_lines):
    return [line for line in all_lines if line.startswith(prefix)]


def test_alike_nodes_share_a_line_with_addresses_in_the_same_order():
    nodes = [record("g10", "10.0.0.10", gpus=2), record("g9", "10.0.0.9", gpus=2, memory=63998), record("c1")]
    geometry = "CPUs=16 Boards=1 SocketsPerBoard=1 CoresPerSocket=16 ThreadsPerCore=1 RealMemory=61952"
    assert starting("NodeName", lines(*nodes)) == [
        f"NodeName=c1 {geometry} NodeAddr=10.0.0.1",
        f"NodeName=g[9-10] {geometry} Gres=gpu:l40:2 Features=l40,vram48gb,ada NodeAddr=10.0.0.9,10.0.0.10",
    ]


@pytest.mark.parametrize(("total", "usable"), [(960, 840), (7935, 6912), (56347, 54272), (2061780, 1998848)])
def test_memory_margin_suits_small_and_large_hosts(total, usable):
    assert node_lines.usable_memory_mb(total) == usable


def test_node_settings_join_the_discovered_ones():
    [line] = starting(
        "NodeName", lines(record("n1", gpus=1, node_conf={"feature": ["ib"], "weight": "8", "realmemory": 500}))
    )
    assert line.endswith("RealMemory=500 Gres=gpu:l40:1 Features=l40,vram48gb,ada,ib weight=8 NodeAddr=10.0.0.1")


def test_defaults_let_a_job_for_all_gpus_fit_on_every_node():
    nodes = [record("a", gpus=4, cores=10, threads=2, memory=64000), record("b", gpus=1, cores=4, memory=128000)]
    assert starting("Partition", lines(*nodes)) == [
        "PartitionName=all Nodes=a,b Default=YES DefMemPerCPU=3097 DefCpuPerGPU=4 DefMemPerGPU=15488"
    ]


def test_no_cpu_default_where_gpus_outnumber_cores():
    assert "DefCpuPerGPU" not in starting("Partition", lines(record("a", gpus=4, cores=2)))[0]


def test_a_sites_own_memory_default_displaces_ours():
    assert starting("Partition", lines(record("a", gpus=2), slurm_conf={"DefMemPerNode": 100})) == [
        "PartitionName=all Nodes=a Default=YES DefCpuPerGPU=8"
    ]


@pytest.mark.parametrize(
    ("settings", "defaults"),
    [
        ({"slurm_conf": {"MaxMemPerCPU": 500}}, "DefMemPerCPU=500 DefCpuPerGPU=8 DefMemPerGPU=4000"),
        ({"partitions": {"all": {"MaxMemPerCPU": 500, "DefCpuPerGPU": 2}}}, "DefMemPerCPU=500 DefMemPerGPU=1000"),
        ({"partitions": {"all": {"MaxMemPerNode": 3200}}}, "DefMemPerCPU=200 DefCpuPerGPU=8 DefMemPerGPU=1600"),
        ({"slurm_conf": {"MaxMemPerNode": 0}}, "DefMemPerCPU=3872 DefCpuPerGPU=8 DefMemPerGPU=30976"),
    ],
)
def test_memory_defaults_keep_within_a_sites_limit(settings, defaults):
    assert f"Default=YES {defaults}" in starting("Partition", lines(record("a", gpus=2), **settings))[0]


def test_partitions_follow_groups():
    partitions = {
        "big": {"Groups": "x, y", "MaxTime": "1:00:00"},
        "empty": {"groups": ["z"]},
        "rest": {"default": "yes"},
    }
    nodes = [record("n1", groups=["x"]), record("n2", groups=["y"]), record("n3")]
    assert starting("Partition", lines(*nodes, partitions=partitions)) == [
        "PartitionName=big Nodes=n[1-2] DefMemPerCPU=3872 MaxTime=1:00:00",
        "PartitionName=empty",
        "PartitionName=rest Nodes=n[1-3] Default=yes DefMemPerCPU=3872",
    ]


def test_site_keys_merge_in_any_case_and_keep_our_flags():
    settings = {
        "killwait": 5,
        "PROLOGFLAGS": "x11, contain",
        "SelectType": None,
        "UsePAM": False,
        "Include": ["a", "b"],
    }
    assert lines(slurm_conf=settings)[:9] == [
        *("# Ours", "ClusterName=cluster", "PrologFlags=contain,x11", "KillWait=5", ""),
        *("# From the inventory", "UsePAM=NO", "Include a", "Include b"),
    ]


@pytest.mark.parametrize(
    ("value", "written"),
    [("a SlurmUser=root", '"a SlurmUser=root"'), ("a#b", r"a\#b"), ("a\\", r"a\\"), ("{{ x }}", '"{{ x }}"')],
)
def test_text_stays_one_value(value, written):
    assert f"MailProg={written}" in lines(slurm_conf={"MailProg": value})


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"slurm_conf": {"MailProg": "a\nSlurmUser=root"}}, "line break"),
        ({"slurm_conf": {"MailProg": 'a" SlurmUser="root'}}, "double quote"),
        ({"slurm_conf": {"MailProg": "a" * 70000}}, "over 65536"),
        ({"slurm_conf": {"A": {"b": 1}}}, "nested"),
        ({"slurm_conf": {"A=1 B": 1}}, "not a Slurm key"),
        ({"slurm_conf": {"KillWait": 1, "killwait": 2}}, "set twice"),
        ({"slurm_conf": {"nodename": "x"}}, "Use slurm_node_conf"),
        ({"partitions": {"Default": {}}}, "reserves the name"),
        ({"partitions": {"a b": {}}}, "no partition name"),
        ({"partitions": {}}, "is empty"),
        ({"partitions": {"a": ["x"]}}, "not a dict"),
        ({"partitions": {"a": {"MaxTime": 3600}}}, "Put it in quotes"),
        ({"partitions": {"a": {"Default": True}, "b": {"Default": "YES"}}}, "a and b all say Default"),
        ({"extra_files": {"../passwd": ""}}, "no plain file name"),
        ({"extra_files": {"slurm.conf": ""}}, "is generated"),
    ],
)
def test_bad_settings_name_the_cause(settings, cause):
    with pytest.raises(ClusterError, match=cause):
        lines(**settings)


def test_hosts_file_leaves_out_what_dns_knows_and_ambiguous_host_names():
    records = [
        record("a", "10.0.0.1", in_dns=True),
        record("b", "10.0.0.2", hostname="vm7.example.org"),
        record("c", "10.0.0.3", hostname="ubuntu"),
        record("d", "10.0.0.4", hostname="ubuntu"),
    ]
    assert cluster_addresses.hosts_lines({each["name"]: each for each in records}) == [
        *("10.0.0.2 vm7.example.org vm7 b", "10.0.0.3 c", "10.0.0.4 d")
    ]


def test_public_subnets_are_opened_to_listed_hosts_only():
    records = {"a": record("a", "10.0.0.1"), "b": record("b", "10.0.0.2"), "c": record("c", "44.0.0.3")}
    assert cluster_addresses.firewall_sources(records) == ["10.0.0.0/24", "44.0.0.3/32"]
