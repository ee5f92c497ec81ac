from dataclasses import asdict

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._mig import mig_setting
from builders import findings
from mig_models import A100, gpu

PARTED = """version: v1
mig-configs:
  all-disabled:
    - devices: all
      mig-enabled: false
  lab:
    - device-filter: ["0x20B010DE", "0x20B110DE"]
      devices: [1, 5]
      mig-enabled: true
      mig-devices:
        "3g.20gb": 2
    - device-filter: "0x233010DE"
      devices: all
      mig-enabled: true
      mig-devices:
        "1g.10gb": 7
"""
SECOND_GPU_HALVED = ["GPU 1: whole -> 2 x 3g.20gb"]


def mig_facts(*models):
    return {"gpus": [asdict(gpu(model, index)) for index, model in enumerate(models)], "error": None}


def changes(setting, strategy="mixed", models=(A100, A100)):
    return mig_setting.plan({"mig": mig_facts(*models)}, setting, strategy)["changes"]


@pytest.mark.parametrize(
    "setting",
    [
        {1: {"3g.20gb": 2}},
        {"1": {"3G.20GB ": "2", "1g.5gb": 0}},
        {1: "3g.20gb"},
        {1: "all-3g.20gb", 0: "whole"},
        {1: ["3g.20gb", "MIG 3g.20gb"]},
        {"all": "3g.20gb", "0": "disabled"},
        {"1-1": "3g.20gb"},
        "{1: {3g.20gb: 2}}",
        '{"1": {"3g.20gb": 2}}',
    ],
)
def test_ways_to_write_one_layout(setting):
    assert changes(setting) == SECOND_GPU_HALVED


@pytest.mark.parametrize("setting", ["", " ", {}, "all-disabled", " All-Disabled\n"])
def test_nothing_to_do(setting):
    assert changes(setting) == []


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("balanced", "Set it to all-disabled"),
        (True, "mig is True"),
        ("all-enabled", "makes no slices"),
        ("all-1g", "is no MIG profile"),
        ("all-1c.3g.20gb", "part of a slice"),
        ({"1g.5gb": 7}, "is no GPU index"),
        ({2: "balanced"}, "the GPUs here are 0 to 1"),
        ({"0-1": "whole", 1: "balanced"}, "GPU 1 twice"),
        ({0: {"1g.5gb": -1}}, "small whole number"),
        ({0: {"1g.5gb": 8}}, "no room for 8 x 1g.5gb"),
        ({0: {"1g.5gb+me": 2}}, "no room"),
        ({0: None}, "a GPU's layout is None"),
        ("{" * 5000, "nested"),
        ("/no/such/config.yaml:lab", "/no/such/config.yaml"),
    ],
)
def test_refusal_names_the_cause(setting, cause):
    with pytest.raises(ClusterError, match=cause):
        changes(setting)


def test_gpus_without_mig():
    assert changes("all-3g.20gb", models=("l40", A100)) == SECOND_GPU_HALVED
    assert changes("all-disabled", models=("l40",)) == changes("all-balanced", models=()) == []
    with pytest.raises(ClusterError, match="needs GPUs that have MIG"):
        changes("all-balanced", models=("l40",))


def test_single_strategy_needs_equal_slices():
    assert len(changes("all-3g.20gb", "single")) == 2
    with pytest.raises(ClusterError, match="needs equal slices"):
        changes({1: "3g.20gb"}, "single")


def test_preflight_reports_an_impossible_layout():
    assert "has no profile 1g.18gb" in str(findings({"mig": "all-1g.18gb"}, mig=mig_facts(A100)))


@pytest.mark.parametrize(
    "content",
    [
        PARTED.encode(),
        PARTED.replace("\n", "\r\n").encode("utf-8-sig"),
        PARTED.encode("utf-16"),
        PARTED.replace('"', "").encode(),
    ],
)
def test_mig_parted_file(tmp_path, content):
    (tmp_path / "config.yaml").write_bytes(content)
    assert changes(f"{tmp_path}/config.yaml:lab") == SECOND_GPU_HALVED


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("  lab:", "  other:", "has the layouts all-disabled, other"),
        ("version: v1", "kind: ConfigMap", "no mig-parted file"),
        ("mig-devices", "mig_devices", "an entry has"),
        ("0x20B010DE", "20B0", "is no PCI id"),
        ("0x20B010DE", "0x20B210DE", "is for other GPUs"),
        ("      devices", "\tdevices", "not valid YAML"),
        ("[1, 5]", "[-1]", "devices is"),
        ("v1", "v1" + " " * 2**20, "over 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_faulty_mig_parted_file(tmp_path, old, new, cause):
    (tmp_path / "config.yaml").write_text(PARTED.replace(old, new))
    with pytest.raises(ClusterError, match=cause):
        changes(f"{tmp_path}/config.yaml:lab")
