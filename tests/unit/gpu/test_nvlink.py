import os
import subprocess

import pytest
from ansible.template import Templar, trust_as_template
from ansible_collections.gpuhpc.cluster.plugins.module_utils._gpu import nvlink
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import hardware, node_lines
from builders import COLLECTION, REPO, findings, record
from topologies import PAIRS, QUAD, TOPOLOGIES, ends


def node(rows, name="n1", split=()):
    result = record(name, gpus=len(rows.split()))
    result["found"]["nvlink"] = nvlink.layout(ends(rows))
    for index in split:
        result["found"]["gpus"][index]["slices"] = []
    return result


@pytest.mark.parametrize("name", TOPOLOGIES)
def test_topology_yields_its_groups(name):
    rows, groups, is_partial = TOPOLOGIES[name]
    assert nvlink.layout(ends(rows)) == {"groups": groups, "is_partial": is_partial}


def test_switch_joins_the_gpus_that_reach_it():
    assert nvlink.layout([{nvlink.SWITCH}, set(), {nvlink.SWITCH}]) == {"groups": [[0, 2]], "is_partial": False}


@pytest.mark.parametrize(
    ("name", "features"),
    [("H200 NVL", ",nvlink,nvlink_2x4"), ("DGX-1", ",nvlink,nvlink_1x8,nvlink_partial"), ("PCIe", "")],
)
def test_groups_become_features(name, features):
    [line] = node_lines.lines({"n1": node_lines.from_record(node(TOPOLOGIES[name][0]))})
    assert f"Features=l40,vram48gb,ada{features} " in line


@pytest.mark.parametrize(
    ("new", "alarm"),
    [
        (node(".xx. x.x. xx.. ...."), "an NVLink is down in the group of GPUs 0-3"),
        (node(PAIRS), "an NVLink is down in the group of GPUs 0-3"),
        (node(".xx. x.xx xx.x .xx."), "an NVLink is down between two GPUs of a group"),
    ],
)
def test_lost_link_is_an_alarm_until_accepted(new, alarm):
    old = node(QUAD)["found"]
    assert hardware.reconcile(old, new["found"], accept=False) == (old, alarm)
    assert hardware.reconcile(old, new["found"], accept=True) == (new["found"], None)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (node(PAIRS), node(QUAD)),
        (node(QUAD), node(".x.. x... .... ....", split=[2, 3])),
        (record("n1", gpus=4), node(PAIRS)),
    ],
    ids=["new bridges", "MIG", "record without groups"],
)
def test_other_change_is_a_new_layout(old, new):
    assert hardware.reconcile(old["found"], new["found"], accept=False) == (new["found"], None)


def test_summary_suggests_the_guarantee_only_where_a_job_can_be_split():
    records = [node(PAIRS, "a1"), node(PAIRS, "a2"), node(QUAD, "b"), node(".", "c"), {"name": "ctl", "found": {}}]
    groups = ["a[1-2]: NVLink joins GPUs 0-1, 2-3", "b: NVLink joins GPUs 0-3"]
    assert nvlink.summary(records, is_guaranteed=True) == groups
    assert nvlink.summary(records, is_guaranteed=False) == [
        *groups,
        "On a[1-2] Slurm may split a job that fits one group. `slurm_build_nvlink_guarantee: true` stops that.",
    ]


def test_guarantee_is_refused_with_prebuilt_packages(tmp_path):
    (tmp_path / "slurm-smd_24.11.5-1_amd64.deb").touch()
    found = findings({"slurm_build_nvlink_guarantee": "yes", "slurm_build_prebuilt_dir": str(tmp_path)})
    assert "slurm_build_prebuilt_dir compiles none" in str(found)


@pytest.mark.parametrize(
    ("example", "calls"),
    [
        ("one-group", ["all serve m --tensor-parallel-size 4 --port 8000"]),
        ("pipeline", ["0,2,4,6,1,3,5,7 serve m --tensor-parallel-size 4 --pipeline-parallel-size 2 --port 8000"]),
        (
            "replicas",
            [
                "0,2,4,6 serve m --tensor-parallel-size 4 --port 8000",
                "1,3,5,7 serve m --tensor-parallel-size 4 --port 8001",
            ],
        ),
    ],
)
def test_example_starts_vllm_by_group(example, calls, tmp_path):
    (tmp_path / "vllm").write_text('#!/bin/sh\necho "$CUDA_VISIBLE_DEVICES $*"\n')
    (tmp_path / "vllm").chmod(0o755)
    environment = {
        "PATH": f"{tmp_path}:{os.defpath}",
        "CUDA_VISIBLE_DEVICES": "all",
        "GPUHPC_NVLINK_GROUPS": "0,2,4,6 1,3,5,7",
    }
    output = subprocess.check_output(["bash", REPO / f"examples/vllm/{example}.sh", "m"], env=environment, text=True)
    assert sorted(output.splitlines()) == calls


def test_job_learns_the_groups_of_gpus_that_slurm_names_by_uuid():
    node = record("n1", gpus=4)
    node["found"]["nvlink"] = {"groups": [[0, 1], [2, 3]]}
    template = trust_as_template((COLLECTION / "roles/slurm/templates/gpus-hook.j2").read_text())
    script = Templar(variables={"_slurm_node": {"record": node}}).template(template)
    devices = {"CUDA_VISIBLE_DEVICES": "GPU-0,GPU-2,GPU-3"}
    output = subprocess.check_output(["/bin/sh", "-c", script], env=devices, text=True)
    assert "export GPUHPC_NVLINK_GROUPS=GPU-0 GPU-2,GPU-3\n" in output
