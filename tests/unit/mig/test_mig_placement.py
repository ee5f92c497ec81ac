import itertools
from collections import Counter

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._mig import mig_gpus, mig_plan
from ansible_collections.gpuhpc.cluster.plugins.module_utils._mig.mig_gpus import Profile
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._mig import mig_setting
from hypothesis import given, settings
from hypothesis import strategies as st
from mig_models import A100, gpu

# From the default configuration of NVIDIA's mig-parted: the counts of all-PROFILE, then all-balanced.
LAYOUTS = {
    A100: ("1g.5gb=7 1g.10gb=4 2g.10gb=3 3g.20gb=2 4g.20gb=1 7g.40gb=1 1g.5gb.me=1", "1g.5gb=2 2g.10gb=1 3g.20gb=1"),
    "a100-80gb-pcie": ("1g.10gb=7 1g.20gb=4 2g.20gb=3 3g.40gb=2 4g.40gb=1 7g.80gb=1", "1g.10gb=2 2g.20gb=1 3g.40gb=1"),
    "a30": ("1g.6gb=4 2g.12gb=2 4g.24gb=1 1g.6gb.me=1", "1g.6gb=2 2g.12gb=1"),
    "h100": ("1g.10gb=7 1g.20gb=4 2g.20gb=3 3g.40gb=2 4g.40gb=1 7g.80gb=1", "1g.10gb=2 2g.20gb=1 3g.40gb=1"),
    "h200": ("1g.18gb=7 1g.35gb=4 2g.35gb=3 3g.71gb=2 4g.71gb=1 7g.141gb=1", "1g.18gb=2 2g.35gb=1 3g.71gb=1"),
    "b200": ("1g.23gb=7 1g.45gb=4 2g.45gb=3 3g.90gb=2 4g.90gb=1 7g.180gb=1", "1g.23gb=2 2g.45gb=1 3g.90gb=1"),
    "rtx-pro-6000": ("1g.24gb=4 2g.48gb=2 4g.96gb=1", "1g.24gb=2 2g.48gb=1"),
}


def counts_of(text):
    return {name: int(count) for name, count in (word.split("=") for word in text.split())}


def planned(model, setting):
    [change] = mig_plan.changes([gpu(model)], mig_setting.rules(setting))
    return change


def units(profile, start):
    return range(start, start + profile.memory_units)


def brute_force_fits(profiles, counts):
    if any(counts.get(each.name, 0) > each.most for each in profiles):
        return False
    choices = [
        [[unit for start in starts for unit in units(each, start)] for starts in options]
        for each in profiles
        for options in [itertools.combinations(each.starts, counts.get(each.name, 0))]
    ]
    return any(max(Counter(itertools.chain(*taken)).values()) == 1 for taken in itertools.product(*choices))


def assert_agrees_with_brute_force(profiles, counts):
    slices = mig_gpus.place(profiles, counts)
    assert (slices is not None) == brute_force_fits(profiles, counts)
    if slices is not None:
        by_name = {each.name: each for each in profiles}
        taken = [unit for each in slices for unit in units(by_name[each.profile], each.start)]
        assert len(taken) == len(set(taken))
        assert all(each.start in by_name[each.profile].starts for each in slices)
        assert Counter(each.profile for each in slices) == +Counter(counts)


@pytest.mark.parametrize("model", LAYOUTS)
def test_named_layouts_are_nvidias(model):
    equal, balanced = map(counts_of, LAYOUTS[model])
    assert {name: len(planned(model, f"all-{name}").slices) for name in equal} == equal
    assert planned(model, "all-balanced").counts == balanced


@pytest.mark.parametrize("model", LAYOUTS)
def test_refusal_lists_the_gpus_own_profiles(model):
    with pytest.raises(ClusterError, match=r"has no profile 2g\.1gb") as refusal:
        planned(model, "all-2g.1gb")
    for name, count in counts_of(LAYOUTS[model][0]).items():
        assert f"{name.replace('.me', '+me')} (up to {count})" in str(refusal.value)


@pytest.mark.parametrize("model", [A100, "a30"])
def test_every_layout_of_a_real_gpu_agrees_with_brute_force(model):
    profiles = gpu(model).profiles
    for numbers in itertools.product(*(range(each.most + 1) for each in profiles)):
        if any(numbers):
            assert_agrees_with_brute_force(profiles, {each.name: n for each, n in zip(profiles, numbers, strict=True)})


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(1, 4), st.sets(st.integers(0, 9), min_size=1), st.integers(1, 3)), min_size=1, max_size=3
    )
)
def test_placer_agrees_with_brute_force_on_any_geometry(kinds):
    profiles = [Profile(f"p{n}", n, 1, 7, size, tuple(starts)) for n, (size, starts, _count) in enumerate(kinds)]
    assert_agrees_with_brute_force(profiles, {f"p{n}": count for n, (*_shape, count) in enumerate(kinds)})


def test_layout_that_first_fit_misses():
    slices = planned(A100, {0: {"3g.20gb": 1, "2g.10gb": 2}}).slices
    assert sorted((each.start, each.profile) for each in slices) == [(0, "2g.10gb"), (2, "2g.10gb"), (4, "3g.20gb")]


@pytest.mark.parametrize(
    ("model", "setting", "detected"),
    [
        (A100, "all-3g.20gb", {"nvidia_a100_3g.20gb": 2}),
        ("h100", "all-1g.10gb", {"nvidia_h100_80gb_hbm3_1g.10gb": 7}),
    ],
)
def test_types_after_a_change_are_slurmds(model, setting, detected):
    assert mig_plan.devices_after([gpu(model)], [planned(model, setting)]) == detected
