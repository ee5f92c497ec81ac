import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.gpuhpc.cluster.plugins.filter.parse_slurmd_c import parse_slurmd_c
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import hardware
from builders import slurmd_output

GEOMETRY = "CPUs=8 Boards=1 SocketsPerBoard=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=15000"
PARSED = {
    "NodeName": "n1",
    "CPUs": 8,
    "Boards": 1,
    "SocketsPerBoard": 2,
    "CoresPerSocket": 2,
    "ThreadsPerCore": 2,
    "RealMemory": 15000,
}
NO_DRIVER = {"gpus": [], "version": None}


@pytest.mark.parametrize(
    "text",
    [
        f"NodeName=n1 {GEOMETRY}",
        f"ClusterName=(null) NodeName=n1 {GEOMETRY} TmpDisk=900\nUpTime=3-01:00:00\n",
        f"NodeName=n1 slurmd: error: Thread count (7) not multiple of core count (4)\n{GEOMETRY}\n",
        f"\ufeff$ slurmd -C\r\nNodeName=n1 {GEOMETRY}\r\nUpTime=0-00:00:01\r\n",
        f"n1 | CHANGED | rc=0 >>\n  NodeName=n1\t{GEOMETRY}  \n\n",
    ],
)
def test_quirks_parse_alike(text):
    assert parse_slurmd_c(text) == PARSED


def test_gres_is_kept_as_printed():
    gres = "gpu:nvidia_a100-sxm4-40gb:1,gpu:nvidia_a100_1g.5gb:7"
    text = f"NodeName=n1 {GEOMETRY} Gres={gres}\nFound {gres} with Autodetect=nvml (Substring may be used)\n"
    assert parse_slurmd_c(text) == {**PARSED, "Gres": gres}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no NodeName line"),
        ("slurmd: fatal: no hwloc", "no NodeName line, but 'slurmd: fatal: no hwloc'"),
        (f"NodeName=n1 {GEOMETRY.replace('15000', '15,000')}", "RealMemory of n1"),
        ("NodeName=n1 CPUs=8", "Boards of n1"),
        (f"NodeName=a {GEOMETRY}\nNodeName=b {GEOMETRY}", "2 NodeName lines"),
        (None, "takes text"),
        pytest.param("x" * (17 << 20), "over 16 MB", id="huge"),
    ],
)
def test_bad_output_names_the_cause(text, cause):
    with pytest.raises(AnsibleFilterError, match=cause):
        parse_slurmd_c(text)


def test_cpu_count_that_fits_no_layout_is_corrected_with_a_warning():
    found, warnings = hardware.describe(slurmd_output(cores=6).replace("CPUs=6", "CPUs=11"), [], NO_DRIVER)
    assert found["geometry"]["CPUs"] == 6
    assert "counts 11 CPUs in a layout of 6" in warnings[0]


def test_gpu_of_unknown_type_is_a_warning():
    assert "no type" in hardware.describe(slurmd_output(gres="gpu:unknown:1"), [], NO_DRIVER)[1][0]


@pytest.mark.parametrize(
    "output", [slurmd_output(), slurmd_output(gres="gpu:l4:1") + "Found gpu:l4:1 with Autodetect=nvidia"]
)
def test_slurm_that_does_not_use_nvml_is_refused(output):
    with pytest.raises(ClusterError, match="does not find them through NVML"):
        hardware.describe(output, ["27b8"], {"gpus": [{}], "version": "580.1"})
