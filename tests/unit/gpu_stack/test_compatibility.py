"""From PCI ids and the operating system to a driver and CUDA, or to a refusal."""

import pytest
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._gpu_stack import driver_plan, fleet, gpu_models
from builders import ROLE_SETTINGS, disks, driver_files, facts, findings, kernel, system

GPUS = {
    "K80": "102d",
    "M60": "13f2",
    "P100": "15f8",
    "V100": "1db4",
    "Quadro RTX 6000": "1e30",
    "A100": "20b0",
    "L4": "27b8",
    "L40": "26b5",
    "H200": "2335",
    "H200 NVL": "233b",
    "GH200": "2342",
    "B200": "2901",
    "RTX PRO 6000": "2bb5",
    "future": "3fff",
}
OPEN_DRIVERS = {
    "debian12": "driver 580 with open modules from NVIDIA's repository",
    "debian13": "driver 620 with open modules from NVIDIA's repository",
    "ubuntu22.04": "driver 580 with open modules from the distribution",
    "ubuntu24.04": "driver 580 with open modules from the distribution",
    "el9": "driver 580 with open modules from NVIDIA's repository",
    "el10": "driver 580 with open modules from NVIDIA's repository",
}
RUNFILE = {
    "nvidia_driver_runfile": "https://vendor.invalid/NVIDIA-Linux-x86_64-580.178.04-grid-azure.run",
    "nvidia_driver_runfile_checksum": "0" * 64,
}
OURS = {
    "driver": {"installed": True, "version": "580.1"},
    "packages": {"kmod-nvidia-open-dkms": "580.1-1"},
    "driver_files": driver_files(receipt={"source": "nvidia", "branch": 580, "modules": "open"}),
}


def running(version):
    return {"driver": {"installed": True, "version": version}}


def hardware(gpus, release="el9", architecture="x86_64", **changes):
    return {
        "pci_gpus": [GPUS[name] for name in gpus.split(",") if name],
        "os": system(release, architecture),
        **changes,
    }


def plan(node_facts, **variables):
    return driver_plan.decide(facts("n1", "10.0.0.2/24", **node_facts), ROLE_SETTINGS.of_host(variables)[0])


def chosen(node_facts, **variables):
    found = findings(variables, **node_facts)
    assert found.blockers == []
    return [choice.removeprefix("n1: ").partition(",")[0] for choice in found.choices]


@pytest.mark.parametrize("architecture", ["x86_64", "aarch64"])
@pytest.mark.parametrize("release", OPEN_DRIVERS)
@pytest.mark.parametrize("gpu", ["Quadro RTX 6000", "A100", "L4", "L40", "H200", "H200 NVL", "GH200", "RTX PRO 6000"])
def test_turing_and_newer_get_open_modules_and_cuda_13(gpu, release, architecture):
    assert chosen(hardware(gpu, release, architecture)) == [OPEN_DRIVERS[release], "CUDA 13.0.2"]


@pytest.mark.parametrize("release", sorted(OPEN_DRIVERS.keys() - {"debian13"}))
@pytest.mark.parametrize("gpus", ["M60", "P100", "V100", "M60,L40"])
def test_older_gpus_get_proprietary_modules_and_cuda_12(gpus, release):
    assert chosen(hardware(gpus, release)) == [OPEN_DRIVERS[release].replace("open", "proprietary"), "CUDA 12.9.1"]


def test_m60_on_debian_13_needs_a_runfile():
    [blocker] = findings(**hardware("M60", "debian13")).blockers
    assert "starts at branch 590 for debian13; the last branch for Maxwell is 580" in blocker
    assert chosen(hardware("M60", "debian13"), **RUNFILE) == [
        "driver 580.178.04 with proprietary modules from a runfile",
        "CUDA 12.9.1",
    ]


@pytest.mark.parametrize("release", OPEN_DRIVERS)
def test_gpu_newer_than_the_table_gets_the_newest_rules_and_a_warning(release):
    node = hardware("future", release)
    assert chosen(node) == ["driver 620 with open modules from NVIDIA's repository", "CUDA 13.5.1"]
    [warning] = findings(**node).warnings
    assert "10de:3fff is newer than the collection's table" in warning


@pytest.mark.parametrize(
    ("gpu", "capability"),
    [("M60", 52), ("P100", 60), ("V100", 70), ("A100", 80), ("L4", 89), ("H200 NVL", 90), ("RTX PRO 6000", 120)],
)
def test_compute_capability(gpu, capability):
    assert gpu_models.kind(GPUS[gpu]).capability == capability


@pytest.mark.parametrize(
    ("node", "variables", "message"),
    [
        (hardware("M60"), {"cuda_version": "13.0.2"}, "CUDA 13.0.2 cannot compile for Maxwell, whose last is CUDA 12"),
        (hardware("M60"), {"cuda_extra_versions": "13.0.2"}, "CUDA 13.0.2 cannot compile for Maxwell"),
        (hardware("M60"), {"nvidia_driver_modules": "open"}, "Maxwell needs the proprietary kernel modules"),
        (hardware("M60"), {"nvidia_driver_branch": 595}, "the last branch for Maxwell is 580"),
        (hardware("B200"), {"nvidia_driver_modules": "proprietary"}, "Blackwell needs the open kernel modules"),
        (hardware("RTX PRO 6000"), {"nvidia_driver_modules": "proprietary"}, "Blackwell needs the open kernel"),
        (hardware("GH200"), {"nvidia_driver_modules": "proprietary"}, "Grace Hopper needs the open kernel modules"),
        (hardware("M60,B200"), {}, "Maxwell the proprietary ones, and Blackwell the open ones"),
        (hardware("K80"), {"cuda_enabled": False}, "the last branch for Kepler or older is 470"),
        (hardware("B200"), {"cuda_version": "12.4.1"}, "cannot compile for Blackwell, whose first is CUDA 12.8"),
        (
            hardware("A100", **running("550.1")),
            {"cuda_version": "13.0.2"},
            "CUDA 13.0.2 needs driver 580 or newer, and this host's is 550",
        ),
        (
            hardware("A100", "debian12"),
            {"cuda_version": "13.0.2", "nvidia_driver_source": "distribution"},
            "CUDA 13.0.2 needs driver 580 or newer, and this host's is 535",
        ),
        (hardware("H200 NVL", "debian13"), {"nvidia_driver_source": "distribution"}, "first branch for H200 NVL is"),
        (hardware("L40"), {"nvidia_driver_branch": 620, "nvidia_driver_modules": "proprietary"}, "from branch 615 on"),
        (hardware("L40"), {"nvidia_driver_source": "distribution"}, "EL has no driver that DKMS builds"),
        (hardware("L40"), {"nvidia_driver_branch": "580.178.04"}, "auto or a branch such as 580"),
        (hardware("L40"), {"nvidia_driver_source": "runfile"}, "nvidia_driver_runfile is ''"),
        (hardware("L40"), {**RUNFILE, "nvidia_driver_runfile_checksum": ""}, "needs its SHA-256"),
        (hardware("L40"), {**RUNFILE, "nvidia_driver_branch": "595"}, "the runfile is 580.178.04"),
        (hardware("GH200", "el9", "aarch64"), RUNFILE, "nvidia_driver_runfile is for x86_64"),
        (hardware("B200", nvswitch="infiniband"), RUNFILE, "need nvlsm, which comes from NVIDIA's repository"),
        (hardware("L40"), {"cuda_extra_versions": ["13.0.1"]}, "two would share a folder"),
        (hardware("L40"), {"cuda_extra_versions": [12.9]}, "releases with three numbers"),
        (hardware("L40"), {"mpich_cuda": True, "mpich_device": "ch3"}, "ch3 cannot be CUDA-aware"),
        (hardware(""), {"mpich_cuda": True}, "List them in mpich_cuda_architectures"),
        (hardware("L40", kernel=kernel(rejects_our_modules=True)), {}, "Secure Boot is on"),
        (hardware("L40", kernel=kernel(headers="gone")), {}, "no headers for the running kernel, 6.1.0-9. Pass -e"),
        (hardware("L40", disks=disks(13000)), {}, "/ has under 13312 MB free"),
        (
            hardware(
                "H200", nvswitch="pci", **running("580.1"), driver_files=driver_files(fabric_manager_version="580.2")
            ),
            {},
            "Fabric Manager is 580.2 and the driver 580.1",
        ),
        (hardware("M60", **OURS), {}, "it has driver 580 with open modules from NVIDIA's repository, but Maxwell"),
    ],
)
def test_impossible_set_is_refused(node, variables, message):
    assert message in findings(variables, **node).blockers[0]


@pytest.mark.parametrize(
    ("version", "device", "infiniband", "warns"),
    [
        ("4.0.2", "auto", True, True),
        ("4.1.3", "ch4:ucx", False, True),
        ("4.1.3", "auto", False, False),
        ("4.1.3", "ch4:ofi", True, False),
        ("4.2.0", "auto", True, False),
        ("4.10.0", "auto", True, False),
    ],
)
def test_mpich_that_can_hang_with_ucx_gets_a_warning(version, device, infiniband, warns):
    variables = {"mpich_version": version, "mpich_checksum": "0" * 64, "mpich_device": device}
    found = findings(variables, **hardware("L40", infiniband=infiniband))
    assert any("can hang in MPI_Finalize" in warning for warning in found.warnings) == warns


def test_working_driver_needs_neither_headers_nor_a_key():
    node = hardware("L40", **running("580.1"), kernel=kernel(rejects_our_modules=True, headers="gone"))
    assert chosen(node) == ["keeps the driver that is there (580.1)", "CUDA 13.0.2"]


@pytest.mark.parametrize(
    ("state", "variables", "action", "warns"),
    [
        ({}, {}, "install", False),
        ({}, {"nvidia_driver_enabled": False}, "none", False),
        (running("570.1"), {}, "keep", False),
        (running("570.1"), RUNFILE, "keep", True),
        (running("570.1"), {"nvidia_driver_replace": True}, "replace", False),
        ({"packages": {"nvidia-driver-cuda": "3:570.1-1"}}, RUNFILE, "keep", True),
        ({"packages": {"nvidia-container-toolkit": "1.17.8-1"}}, {}, "install", False),
        ({"driver_files": driver_files(has_runfile=True)}, {"nvidia_driver_source": "nvidia"}, "keep", True),
        (OURS, {}, "install", False),
        (OURS, {"nvidia_driver_replace": True}, "install", False),
        (OURS, {"nvidia_driver_branch": "620"}, "install", True),
        (OURS, {"nvidia_driver_branch": "620", "nvidia_driver_replace": True}, "replace", False),
        ({**OURS, "packages": {"kmod-nvidia-open-dkms": "595.1-1"}}, {}, "keep", False),
    ],
)
def test_install_methods_are_never_mixed(state, variables, action, warns):
    decided = plan(hardware("L40", **state), **variables)
    assert (decided.action, bool(decided.warnings)) == (action, warns)
    if state is OURS and action == "install":
        assert decided.branch == 580


@pytest.mark.parametrize(
    ("node", "variables", "way", "packages"),
    [
        (hardware("H200 NVL"), {}, "", []),
        (hardware("H200", nvswitch="pci"), {}, "packages", ["nvidia-fabricmanager"]),
        (hardware("H200", "ubuntu24.04", nvswitch="pci"), {}, "packages", ["nvidia-fabricmanager-580"]),
        (hardware("H200", nvswitch="pci"), {"nvidia_driver_fabric_manager": "never"}, "", []),
        (hardware("H200", nvswitch="pci", **running("580.1")), {}, "archive", []),
        (
            hardware("B200", "ubuntu24.04", nvswitch="infiniband"),
            {},
            "packages",
            ["nvidia-fabricmanager", "nvlsm", "infiniband-diags"],
        ),
    ],
)
def test_fabric_manager_follows_the_switches(node, variables, way, packages):
    decided = plan(node, **variables)
    assert (decided.fabric_manager, decided.matching_packages + decided.helper_packages) == (way, packages)


def test_nodes_outside_the_run_count_for_the_cluster():
    old_node = {"inventory_name": "old", "pci_gpus": [GPUS["V100"]], "driver_version": "580.1", "infiniband": True}
    in_run = {"ctl": facts("ctl", recorded_hosts={"old": old_node}), "n1": facts("n1", pci_gpus=[GPUS["L40"]])}
    assert fleet.summary(in_run, {}) == {"cuda_release": "12.9.1", "capabilities": [70, 89], "has_infiniband": True}
