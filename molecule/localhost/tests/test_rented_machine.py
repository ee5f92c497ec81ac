"""A clone, `make setup` and one ansible-playbook, typed by an ordinary user on the GPU machine itself."""

import os
import subprocess
import sys

import pytest
from support import Run, as_user, host, validation_table

from lab import hosts, mirror
from lab.paths import BUILDS, MIRROR_FILES, REPO

# The lab's mirrors are all that differs from a real machine.
PLAYBOOK = (
    "cd gpuhpc && .venv/bin/ansible-playbook -i inventories/localhost"
    " -e @/etc/lab/variables.json -e build_store_cache=~/builds"
)
UV = os.environ.get("UV", "uv")
LAB_HOST_PYTHON = "3.13"


def as_admin(script, stdin=b""):
    done = subprocess.run(
        [*hosts.ssh_command("rented", "admin"), f"exec 2>&1; {script}"], input=stdin, capture_output=True, check=False
    )
    print(done.stdout.decode()[-6000:])
    return Run(done.returncode, done.stdout.decode())


def output_of(*command):
    return subprocess.run(command, cwd=REPO, check=True, stdout=subprocess.PIPE).stdout


@pytest.fixture(scope="module", autouse=True)
def rented_machine(tmp_path_factory):
    """Has git, make and pip, and a folder of wheels in place of the package index."""
    requirements = tmp_path_factory.mktemp("wheels") / "requirements.txt"
    output_of(UV, "export", "--frozen", "--no-dev", "--no-emit-project", "--no-hashes", f"--output-file={requirements}")
    host("rented").check_output("apt-get update && apt-get install --yes --no-install-recommends git make python3-pip")
    pins = output_of(
        *(UV, "pip", "compile", "--no-deps", f"--python-version={LAB_HOST_PYTHON}", f"--python={sys.executable}"),
        requirements,
    )
    requirements.write_bytes(pins)
    download = [UV, "tool", "run", "pip", "download", "--no-deps", "--only-binary=:all:", "--ignore-requires-python"]
    output_of(
        *download, f"--python-version={LAB_HOST_PYTHON}", f"--dest={MIRROR_FILES / 'wheels'}", "uv", "-r", requirements
    )
    wheels = f"http://{hosts.GATEWAY}:{mirror.FILES_PORT}/wheels/"
    pip_conf = f"[global]\nno-index = true\nfind-links = {wheels}\ntrusted-host = {hosts.GATEWAY}\n"
    uv_conf = f'python-downloads = "never"\n[pip]\nno-index = true\nfind-links = ["{wheels}"]\n'
    host("rented").check_output("mkdir /etc/uv; echo %s > /etc/pip.conf; echo %s > /etc/uv/uv.toml", pip_conf, uv_conf)

    BUILDS.mkdir(exist_ok=True)
    assert as_admin("mkdir builds && tar -xC builds", output_of("tar", "-cC", BUILDS, ".")).status == 0
    assert as_admin("cat > repo.bundle", output_of("git", "bundle", "create", "-", "HEAD")).status == 0
    assert as_admin("git clone repo.bundle gpuhpc && make -C gpuhpc setup").status == 0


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
    assert list(validation_table(validation)["rented"].values()) == ["passed"] * 5 + ["not run"] * 2
    assert as_admin("find gpuhpc ! -user admin").output == ""
