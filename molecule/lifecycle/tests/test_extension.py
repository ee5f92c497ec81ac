"""Adds the service of docs/how-to/extending.md to a copy of the repository, as that page tells."""

import re
import shutil

import pytest
from support import as_user, host, playbook, ran_roles, summary

from lab.paths import REPO

INVENTORY = str(REPO / "molecule/lifecycle/inventory")
UNIT = "gpuhpc-iperf3"


@pytest.fixture
def checkout(tmp_path):
    checkout, page = tmp_path / "checkout", (REPO / "docs/how-to/extending.md").read_text()
    shutil.copytree(REPO, checkout, ignore=shutil.ignore_patterns(".*_cache", ".git", ".venv", "__pycache__"))
    collection = checkout / "collections/ansible_collections/gpuhpc/cluster"
    for path, text in re.findall(r"```\w+\n# (roles/iperf3/\S+)\n(.*?)```", page, re.DOTALL):
        (collection / path).parent.mkdir(parents=True, exist_ok=True)
        (collection / path).write_text(text)
    [line] = re.findall(r"^    - \{role: gpuhpc.cluster.iperf3.*\n", page, re.MULTILINE)
    site = collection / "playbooks/site.yml"
    site.write_text(site.read_text().replace("  tasks:\n", f"{line}  tasks:\n"))
    yield checkout
    for name in ("n1", "n2"):
        host(name).run(
            f"systemctl disable --now {UNIT}; rm /etc/systemd/system/{UNIT}.service; apt-get purge --yes iperf3"
        )
    assert playbook(INVENTORY, "site.yml", "--tags=slurm").status == 0
    assert "5201" not in host("n1").check_output("ufw status")


def test_new_service_is_installed_opened_known_to_slurm_surveyed_and_uninstalled(checkout):
    def run(path, *options):
        return playbook(INVENTORY, path, *options, checkout=checkout, iperf3_enabled=True)

    told = summary(run("site.yml"))
    assert f"n[1-2]: iperf3: iperf3 installed; /etc/systemd/system/{UNIT}.service written; {UNIT} started" in told
    assert "slurm.conf: Licenses unset to iperf3:1" in told
    assert "receiver" in as_user("ctl", "srun --nodelist=n2 --mem=100M --licenses=iperf3 iperf3 --client n1 --bytes 1M")

    again = run("site.yml", "-v")
    assert (again.status, again.total("changed"), ran_roles(again)) == (0, 0, False)
    assert f"stop {UNIT}" in run("playbooks/uninstall.yml", "--check", "--diff").text
