"""Every file names the same oldest ansible-core, and older ones are told so."""

import subprocess
import tomllib

import pytest
import yaml
from awx_templates import JOB_TEMPLATES
from builders import COLLECTION, REPO
from other_ansibles import OLDEST, install

IN_STOCK_AWX = "2.15.12"
LAST_THAT_LOSES_BECOME = "2.19.3"


def refusal(ansible_playbook, playbook):
    # Should the check let the run go on, this ssh reaches no host.
    done = subprocess.run(
        [ansible_playbook, "-i", "inventories/demo", "-e", "ansible_ssh_executable=false", playbook],
        cwd=REPO,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert done.returncode != 0
    return " ".join(done.stdout.split())


@pytest.fixture(scope="module")
def stock_ansible_playbook(tmp_path_factory):
    return install(IN_STOCK_AWX, tmp_path_factory.mktemp("stock"))


@pytest.mark.parametrize("playbook", [template["playbook"] for template in JOB_TEMPLATES.values()])
def test_stock_environment_is_told_of_ours(stock_ansible_playbook, playbook):
    said = refusal(stock_ansible_playbook, playbook)
    assert f"has ansible-core {IN_STOCK_AWX}, and gpuhpc.cluster needs {OLDEST} or newer" in said
    assert "execution-environment.yml" in said


def test_release_just_before_the_oldest_is_refused(tmp_path):
    said = refusal(install(LAST_THAT_LOSES_BECOME, tmp_path), "site.yml")
    assert f"has ansible-core {LAST_THAT_LOSES_BECOME}, and gpuhpc.cluster needs {OLDEST} or newer" in said


def test_roles_and_pyproject_name_the_same_oldest_release():
    metas = [yaml.safe_load(path.read_text()) for path in COLLECTION.glob("roles/*/meta/main.yml")]
    assert {meta["galaxy_info"]["min_ansible_version"] for meta in metas} == {OLDEST}
    project = tomllib.loads((REPO / "pyproject.toml").read_text())["project"]
    assert f"ansible-core>={OLDEST}" in project["dependencies"]
