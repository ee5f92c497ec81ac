import pytest
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._gpu_stack import driver_plan, fleet
from builders import ROLE_SETTINGS, facts, findings, system

L40, B200, GH200 = "26b5", "2901", "2342"


def gpu_facts(driver, release="ubuntu22.04", gpu=L40):
    return {"os": system(release), "pci_gpus": [gpu], "driver": {"installed": True, "version": f"{driver}.1"}}


def recorded(**release):
    node = {"inventory_name": "n1", "pci_gpus": [L40], "driver_version": "550.1", "infiniband": False}
    return {"n1": {**node, **release}}


def chosen(node, few_releases=False, **changes):
    return fleet.summary({"n1": facts("n1", **node, **changes)}, {}, few_releases)["cuda_release"]


@pytest.mark.parametrize(
    ("node", "release"),
    [
        (gpu_facts(535), "12.2.2"),
        (gpu_facts(550), "12.4.1"),
        (gpu_facts(565), "12.6.3"),
        (gpu_facts(570, gpu=B200), "12.8.1"),
        (gpu_facts(575), "12.9.1"),
        (gpu_facts(580), "13.0.2"),
        # nvcc 12.2 refuses its GCC 13.
        (gpu_facts(535, "ubuntu24.04"), "12.9.1"),
        (gpu_facts(620, "ubuntu26.04"), "13.5.1"),
    ],
)
def test_new_cluster_gets_a_release_that_its_driver_compiles(node, release):
    assert chosen(node) == release


def test_where_none_does_preflight_says_how_to_compile():
    assert "programs need `nvcc -arch=native`" in " ".join(findings(**gpu_facts(535, "ubuntu24.04")).warnings)


@pytest.mark.parametrize(
    ("driver", "changes", "release"),
    [
        (550, {"recorded_hosts": recorded()}, "12.9.1"),
        (550, {"cuda_toolkits": {"cuda-12.9": "archives"}}, "12.9.1"),
        (550, {"recorded_hosts": recorded(cuda_release="12.9.1")}, "12.9.1"),
        (580, {"recorded_hosts": recorded(cuda_release="12.4.1")}, "12.4.1"),
    ],
)
def test_cluster_keeps_its_release(driver, changes, release):
    assert chosen(gpu_facts(driver), **changes) == release


def test_bundle_gets_a_release_that_it_holds():
    assert chosen(gpu_facts(550), few_releases=True) == "12.9.1"


def plan(**changes):
    return driver_plan.decide(facts("n1", **changes), ROLE_SETTINGS.of_host({})[0])


def test_ubuntu_26_04_is_supported_with_a_driver_for_its_cuda():
    bare = {"os": system("ubuntu26.04"), "pci_gpus": [L40]}
    assert (findings(**bare).blockers, findings(**bare).warnings, plan(**bare).branch) == ([], [], 620)


def test_only_grace_gpus_need_movable_memory():
    assert [plan(**gpu_facts(580, gpu=gpu)).onlines_memory for gpu in (GH200, L40)] == [True, False]
