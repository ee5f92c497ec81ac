import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import config_files, gres_lines, sockets
from builders import cluster, record

HALVES, QUARTERS = [0x00FF, 0xFF00], [0xF << 4 * at for at in range(4)]


def node(name, numa=(0xFFFF,), l3=(0xFFFF,), near=(0xFFFF,), rule=None):
    result = record(name, gpus=len(near))
    topology = {"Package": [0xFFFF], "NUMANode": numa, "L3Cache": l3}
    result["found"] |= sockets.fit(result["found"]["geometry"], topology, near, rule)
    return result


def slurm_conf(*nodes, **settings):
    return config_files.render(cluster(slurm_conf=settings), {each["name"]: each for each in nodes})["slurm.conf"]


@pytest.mark.parametrize(
    ("hardware", "rule", "layout"),
    [
        ({"numa": HALVES, "l3": QUARTERS}, None, (1, 16)),
        ({"numa": HALVES, "l3": QUARTERS, "near": HALVES}, "numa_node_as_socket", (2, 8)),
        ({"numa": HALVES, "near": HALVES[:1]}, "numa_node_as_socket", (2, 8)),
        ({"l3": QUARTERS, "near": QUARTERS}, "l3cache_as_socket", (4, 4)),
    ],
)
def test_rule_and_line_go_together(hardware, rule, layout):
    text = slurm_conf(node("n1", **hardware), node("plain"))
    assert [line for line in text.splitlines() if "as_socket" in line] == [f"SlurmdParameters={rule}"] * bool(rule)
    assert "SocketsPerBoard={} CoresPerSocket={} ".format(*layout) in text.partition("NodeName=n1")[2].splitlines()[0]


def test_rule_that_changes_another_node_needs_the_sites_word():
    needy = node("n1", numa=HALVES, near=HALVES)
    with pytest.raises(ClusterError, match=r"changes n2. Set `slurm_conf: {SlurmdParameters: numa_node_as_socket}`"):
        slurm_conf(needy, node("n2", numa=HALVES))
    aligned = node("n2", numa=HALVES, rule="numa_node_as_socket")
    assert slurm_conf(needy, aligned, SlurmdParameters="numa_node_as_socket").count("SocketsPerBoard=2") == 2


def test_numa_node_without_cpus_of_its_own_is_no_part():
    sets = ("0x000000ff", "0x00000001,,0x0", "0x00000001,,0x000000ff", "0x0")
    xml = "<topology>" + "".join(f'<object type="NUMANode" cpuset="{each}"/>' for each in sets) + "</topology>"
    assert sorted(sockets.parse_topology(xml.encode())["NUMANode"]) == [0xFF, 1 << 64]


@pytest.mark.parametrize(
    ("near", "is_older_slurm", "is_listed"),
    [
        (HALVES, False, True),
        (HALVES, True, False),
        (QUARTERS[:2], False, False),
        ([0xFFFF] * 2, False, False),
        ([3, 12], True, True),
    ],
)
def test_gpus_that_no_rule_fits_are_listed_without_their_cores(near, is_older_slurm, is_listed):
    four_sockets = record("n1", gpus=2)
    four_sockets["found"] |= sockets.fit(
        four_sockets["found"]["geometry"], {"Package": QUARTERS}, near, None, is_older_slurm
    )
    four_sockets["found"]["nvlink"] = {"groups": [[0, 1]], "is_partial": False}
    line = "NodeName=n1 AutoDetect=off Name=gpu Type=l40 File=/dev/nvidia{} Links={} Flags=nvidia_gpu_env"
    lines = config_files.render(cluster(), {"n1": four_sockets})["gres.conf"].splitlines()
    assert lines == ["AutoDetect=nvml", *[line.format(0, "-1,1"), line.format(1, "1,-1")] * is_listed]


def test_such_gpus_with_slices_get_a_warning_instead():
    found = record("n1", gpus=1)["found"]
    found |= sockets.fit(found["geometry"], {"Package": QUARTERS}, HALVES[:1], None)
    found["gpus"][0]["slices"] = []
    assert not gres_lines.is_unbound(found)
    assert "near neither one socket nor all" in gres_lines.warnings(found)[0]
