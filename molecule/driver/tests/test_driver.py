"""Debian 12's real driver, built by DKMS. A container cannot load it, which is the case of a host that must reboot."""

import re

import pytest
from support import host, playbook

INVENTORY = "molecule/driver/hosts.ini"


@pytest.fixture(scope="module")
def kernel():
    """The host runs this machine's kernel, for which Debian has no headers."""
    dependencies = host("bare01").check_output(
        "apt-get update > /dev/null && apt-cache depends linux-headers-cloud-amd64"
    )
    return re.search(r"Depends: linux-headers-(\S+)", dependencies)[1]


@pytest.fixture(scope="module")
def first_run(kernel):
    return playbook(INVENTORY, "site.yml", "--tags=nvidia_driver", nvidia_driver_kernel=kernel)


def test_dkms_builds_the_modules(first_run, kernel):
    assert re.search(rf"nvidia-current/535\S+, {kernel}, x86_64: installed", host("bare01").check_output("dkms status"))
    assert host("bare01").exists("nvidia-smi")
    assert "libcuda.so.1" in host("bare01").check_output("ldconfig --print-cache")


def test_run_stops_and_asks_for_a_reboot(first_run):
    assert first_run.status != 0
    assert "bare01: the NVIDIA driver is installed but does not run" in first_run.text
    assert "Reboot the host and run site.yml again" in first_run.text


def test_second_run_installs_nothing(first_run, kernel):
    run = playbook(INVENTORY, "site.yml", "--tags=nvidia_driver", nvidia_driver_kernel=kernel)
    assert run.total("changed") == 0
    assert "Reboot the host" in run.text
