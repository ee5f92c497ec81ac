"""The decisions of the roles slurm_build, mpich and maintain. tests/released has the names of the builds."""

import pytest
import yaml
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._builds import mpich_plan, slurm_plan
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._gpu_stack import driver_packages
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._gpu_stack.driver_choice import Choice
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._maintenance import maintenance_plan
from builders import COLLECTION, facts, system


def debian_names(role):
    return yaml.safe_load((COLLECTION / f"roles/{role}/vars/main.yml").read_text())[f"_{role}_families"]["Debian"]


def slurm_install(duties="", **found):
    names = (
        "is_image",
        "is_controller",
        "is_backup",
        "has_rest",
        "is_compute",
        "is_recovering",
        "has_accounting",
        "ssh_needs_job",
        "torque_wrappers",
    )
    settings = {name: name in duties.split() for name in names}
    return slurm_plan.install(facts("n1", **found), settings, debian_names("slurm_build"), "2")


@pytest.mark.parametrize(
    ("duties", "packages"),
    [
        ("", "sackd"),
        ("is_controller", "slurmctld"),
        ("is_backup has_rest", "slurmctld sackd slurmrestd"),
        ("is_controller is_compute has_accounting", "slurmctld slurmdbd slurmd"),
        ("is_compute ssh_needs_job", "slurmd libpam-slurm-adopt"),
        ("is_image has_accounting", "slurmctld slurmdbd slurmd sackd"),
    ],
)
def test_host_gets_the_daemons_of_its_duties(duties, packages):
    assert slurm_install(duties).packages[2:] == [f"slurm-smd-{name}" for name in packages.split()]


@pytest.mark.parametrize(
    ("duties", "version", "is_in_service", "replaces"),
    [
        ("is_compute", "1", True, True),
        ("is_compute", "2", True, False),
        ("is_compute", "1", False, False),
        ("is_compute is_recovering", "1", True, False),
    ],
)
def test_only_another_build_under_a_daemon_is_a_replacement(duties, version, is_in_service, replaces):
    assert slurm_install(duties, packages={"slurm-smd": version}, is_slurm_node=is_in_service).replaces is replaces


@pytest.mark.parametrize(
    ("has_infiniband", "has_ofed", "has_cuda", "device", "ucx", "package"),
    [
        (False, False, False, "ch4:ofi", "", "librdmacm1"),
        (True, False, False, "ch4:ucx", "/usr", "libucx-dev"),
        (True, False, True, "ch4:ucx", "embedded", "libnuma1"),
        (True, True, True, "ch4:ucx", "/usr", "ucx"),
    ],
)
def test_mpich_follows_the_network(has_infiniband, has_ofed, has_cuda, device, ucx, package):
    settings = dict.fromkeys(("device", "ucx", "cuda_version"), "auto") | dict.fromkeys(
        ("version", "checksum", "prefix", "configure_args"), ""
    )
    settings |= {"cuda": has_cuda, "cuda_architectures": ["auto"], "pmi": "pmi2"}
    fleet = {"has_infiniband": has_infiniband, "cuda_release": "12.9.1", "capabilities": [80, 90]}
    host = facts("n1", has_ofed=has_ofed, os={**system("debian13"), "platform": "debian13-x86_64"})
    plan = mpich_plan.decide(host, settings, fleet, debian_names("mpich"))
    assert (plan.device, plan.ucx, plan.cuda_architectures) == (device, ucx, "80,90" if has_cuda else "")
    assert package in plan.run_packages


@pytest.mark.parametrize(("branch", "option"), [(535, "-m=kernel-open"), (580, "--kernel-module-type=open")])
def test_runfile_is_asked_for_open_modules_in_its_own_words(branch, option):
    assert option in driver_packages.runfile_options(Choice("runfile", branch, "open"), "6.1", "x86_64")


def maintenance(settings=None, found=None, **changes):
    defaults = {"upgrade": [], "tasks": "", "tasks_checksum": "", "allow_reboot": False}
    nothing = {"mig_changes": [], "is_reshaped": False, "upgrades": {}, "tasks_done": [], "has_begun": False}
    nothing["driver"] = {"action": "install", "explanation": "driver 595"}
    return maintenance_plan.decide(
        facts("n1", **{"reboot_reasons": [], **changes}), defaults | (settings or {}), nothing | (found or {})
    )


OFFERS = {"upgrades": {"kernel": ["linux-image"], "driver": "580.2"}}
TASKS = {"tasks": "firmware.yml", "tasks_checksum": "ab"}


@pytest.mark.parametrize(
    ("plan", "changes"),
    [
        (maintenance(found=OFFERS), []),
        (maintenance({"upgrade": ["kernel", "driver"]}, OFFERS), ["driver 580.2", "the current kernel"]),
        (maintenance({"upgrade": ["driver"]}, OFFERS | {"driver": {"action": "keep", "explanation": "kept"}}), []),
        (maintenance(found={"driver": {"action": "replace", "explanation": "driver 595"}}), ["driver 595"]),
        (maintenance(TASKS), ["firmware.yml"]),
        (maintenance(TASKS, {"tasks_done": ["ab"]}), []),
        (maintenance(reboot_reasons=["a kernel"]), []),
        (maintenance({"allow_reboot": True}, reboot_reasons=["a kernel"]), ["a reboot: a kernel"]),
        (maintenance({"allow_reboot": True}, reboot_reasons=["a kernel"], runs_ansible=True), []),
        (
            maintenance(found={"mig_changes": ["GPU 0"], "has_begun": True}),
            ["GPU 0", "the rest of an earlier maintenance"],
        ),
    ],
)
def test_node_is_drained_only_for_what_was_asked(plan, changes):
    assert plan.changes == changes
