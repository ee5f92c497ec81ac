import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._gpu import gpu_types


@pytest.mark.parametrize(
    ("detected", "aliases", "configured"),
    [
        ({"nvidia_h200_nvl": 8}, {}, {"h200_nvl": 8}),
        ({"tesla_m60": 1}, {}, {"tesla_m60": 1}),
        ({"nvidia_a100-sxm4-40gb": 1, "nvidia_a100_3g.20gb": 2}, {}, {"a100-sxm4-40gb": 1, "a100_3g.20gb": 2}),
        ({"nvidia_l4": 1, "nvidia_l40": 2}, {}, {"l4": 1, "l40": 2}),
        ({"nvidia_h200_nvl": 2}, {"h200_nvl": "H200", "l40": "l40"}, {"h200": 2}),
        ({"unknown": 1, "nvidia_l4": 1}, {}, {"": 2}),
    ],
)
def test_types(detected, aliases, configured):
    assert gpu_types.configured_counts(detected, aliases) == configured


def test_alias_that_slurm_cannot_match_is_refused():
    with pytest.raises(ClusterError, match="cannot match 'big' to the GPU h200_nvl"):
        gpu_types.configured_counts({"nvidia_h200_nvl": 1}, {"h200_nvl": "big"})


def test_aliases_that_slurm_would_swap_are_refused():
    detected = {"nvidia_a100-sxm4-40gb": 1, "nvidia_a100_1g.5gb": 1}
    with pytest.raises(ClusterError, match="would mix up"):
        gpu_types.configured_counts(detected, {"a100-sxm4-40gb": "sxm", "a100_1g.5gb": "a100"})


@pytest.mark.parametrize(
    ("mib", "gb"),
    [
        (7680, 8),
        (15360, 16),
        (23034, 24),
        (24576, 24),
        (40960, 40),
        (46068, 48),
        (81559, 80),
        (95830, 94),
        (97887, 96),
        (143771, 141),
    ],
)
def test_memory_is_named_as_on_the_data_sheet(mib, gb):
    assert gpu_types.nominal_memory_gb(mib) == gb


def test_features_leave_out_what_nvml_does_not_know():
    assert gpu_types.features([{"name": "NVIDIA GB10", "memory_mib": None, "generation": None}]) == ["gb10"]
