"""A clone, `make setup` and one ansible-playbook, typed by an ordinary user on the GPU machine itself."""

import os
import sys

import control_machine
import pytest
from control_machine import LAB_HOST_PYTHON, output_of
from support import LONE_GPU_NODE, as_user, validation_table

# The lab's mirrors are all that differs from a real machine.
PLAYBOOK = (
    "cd gpuhpc && .venv/bin/ansible-playbook -i inventories/localhost"
    " -e @/etc/lab/variables.json -e build_store_cache=~/builds"
)
UV = os.environ.get("UV", "uv")


def as_admin(script):
    return control_machine.shell("rented", "admin", script)


@pytest.fixture(scope="module", autouse=True)
def rented_machine(tmp_path_factory):
    requirements = tmp_path_factory.mktemp("wheels") / "requirements.txt"
    output_of(UV, "export", "--frozen", "--no-dev", "--no-emit-project", "--no-hashes", f"--output-file={requirements}")
    pins = output_of(
        *(UV, "pip", "compile", "--no-deps", f"--python-version={LAB_HOST_PYTHON}", f"--python={sys.executable}"),
        requirements,
    )
    requirements.write_bytes(pins)
    control_machine.serve_wheels("--no-deps", "uv", "-r", requirements)
    control_machine.prepare("rented")
    control_machine.copy_builds("rented", "admin", "builds")
    assert as_admin("git clone /srv/repo.bundle gpuhpc && make -C gpuhpc setup").status == 0


def test_preview_needs_no_root():
    run = as_admin("make -C gpuhpc preview")
    assert run.status == 0
    assert run.output.count("\nNodeName=") == 5


def test_one_playbook_makes_a_cluster_and_a_second_run_changes_nothing():
    assert as_admin(f"{PLAYBOOK} site.yml").status == 0
    assert "NVIDIA A100-SXM4-40GB" in as_user("rented", "srun --gres=gpu:a100-sxm4-40gb:1 nvidia-smi -L")

    second = as_admin(f"{PLAYBOOK} site.yml")
    assert (second.status, second.total("changed")) == (0, 0)
    validation = as_admin(f"{PLAYBOOK} playbooks/validate.yml")
    assert list(validation_table(validation)["rented"].values()) == LONE_GPU_NODE
    assert as_admin("find gpuhpc ! -user admin").output == ""
