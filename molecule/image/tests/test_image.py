"""A host without a GPU becomes an image, and a second lab starts from it."""

import pytest
from support import LONE_GPU_NODE, as_user, host, playbook, validation_table

from lab import hosts, images, machine
from lab.commands import podman

CLUSTER = "molecule/any-os/hosts.ini"
NAMES = ["ctl", "gpu01"]
INSTALLED = (
    "find /var/lib/dpkg/status /var/lib/dkms /var/lib/gpuhpc/repositories /usr/local/cuda-* /opt/mpich"
    " -type f -printf '%p %i %T@\\n' | sort | sha256sum"
)


def in_image(script):
    return podman("run", "--rm", "--network=none", *machine.run_options(), images.SAVED, "sh", "-c", script).decode()


@pytest.fixture(scope="module")
def image():
    assert playbook("molecule/image/hosts.ini", "playbooks/image.yml").status == 0
    hosts.save_image("builder")
    yield
    hosts.down()
    podman("rmi", images.SAVED)


def test_image_holds_no_key_record_or_identity(image):
    secrets = "-name 'ssh_host_*' -o -name munge.key -o -name mok.key -o -path '*/gpuhpc/records/*' -o -name slurm.conf"
    assert in_image(f"find /etc /var \\( {secrets} \\); cat /etc/machine-id") == ""
    assert "installed" in in_image("dkms status")


@pytest.fixture(scope="module")
def started(image):
    hosts.up("from-image")


def test_each_host_has_an_identity_of_its_own(started):
    for path in ("/etc/machine-id", "/etc/ssh/ssh_host_ed25519_key.pub"):
        assert len({host(name).check_output("cat %s", path) for name in NAMES} - {""}) == 2


def test_hosts_join_and_install_nothing(started):
    before = [host(name).run(INSTALLED).stdout for name in NAMES]
    assert playbook(CLUSTER, "site.yml", build_store_cache="", accounting_enabled=False).status == 0
    assert [host(name).run(INSTALLED).stdout for name in NAMES] == before
    assert host("gpu01").service("nvidia-fabricmanager").is_running
    assert "NVIDIA H200" in as_user("ctl", "srun --gres=gpu:1 nvidia-smi -L")
    row = validation_table(playbook(CLUSTER, "playbooks/validate.yml"))["gpu01"]
    assert list(row.values()) == LONE_GPU_NODE


def test_member_of_a_cluster_is_not_made_an_image(started, tmp_path):
    (tmp_path / "hosts.ini").write_text("[slurm_image]\ngpu01\n")
    run = playbook(tmp_path / "hosts.ini", "playbooks/image.yml")
    assert (run.status != 0, run.total("changed")) == (True, 0)
    assert "gpu01: it belongs to a cluster" in run.text
