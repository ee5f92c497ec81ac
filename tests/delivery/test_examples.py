"""Every variable file that the manual shows passes preflight, on a made-up cluster."""

import re
import subprocess
from dataclasses import asdict
from types import SimpleNamespace

import jinja2
import pytest
from ansible.parsing.dataloader import DataLoader
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory.site import Host, Site
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._preflight import preflight
from builders import REPO, ROLE_SETTINGS, facts
from mig_models import gpu

# Those of extending.md are a role's files, from which the scenario lifecycle builds it.
PAGES = [page for page in [REPO / "README.md", *sorted(REPO.glob("docs/**/*.md"))] if page.name != "extending.md"]
EXAMPLES = {
    f"{page.stem}-{number}": text
    for page in PAGES
    for number, text in enumerate(re.findall(r"^```yaml\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE), 1)
}
OTHER_FILES = ("# prometheus.yml", "# workstations.yml")
VARIABLE_FILES = {name: text for name, text in EXAMPLES.items() if not text.startswith(OTHER_FILES)}


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    """The files and the secrets that the examples leave to their reader."""
    home = tmp_path_factory.mktemp("home")
    make = """
        mkdir pki patches .ssh && touch patches/site.patch nvslurm-plugin-pyxis_0.24.0-1_amd64.deb
        ssh-keygen -q -t ed25519 -N '' -f .ssh/id_ed25519
        openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=head -keyout key.pem -out pki/head.pem
        cp pki/head.pem pki/ca.pem
    """
    subprocess.run(["sh", "-ec", make], cwd=home, check=True, capture_output=True)
    variables = {
        "lookup": lambda _kind, path: (home / path.removeprefix("~/")).read_text().strip(),
        "vault_rest_key": (home / "key.pem").read_text(),
        "vault_webhook": "https://hooks.example.org/secret",
        **{f"vault_{name}_password": "secret" for name in ("directory", "database", "mail")},
        **{f"my_{name}_sha256": "a" * 64 for name in ("slurm", "runfile", "enroot", "caps")},
    }
    return SimpleNamespace(home=home, variables=variables)


def made_up_cluster(variables, is_for_one_host):
    gpus = {"pci_gpus": ["20b0"] * 8, "mig": {"gpus": [asdict(gpu(index=index)) for index in range(8)], "error": None}}
    names = ["head", "gpu01", *["head2"] * ("failover_folder" in variables)]
    hosts = {
        name: Host(
            name,
            facts(name, f"10.0.0.{number}/24", **(gpus if name == "gpu01" else {})),
            *ROLE_SETTINGS.of_host({} if is_for_one_host and name != "gpu01" else variables),
        )
        for number, name in enumerate(names, 1)
    }
    groups = {"all": [*names, "store"], "slurm_controller": ["head"], "slurm_backup_controller": names[2:]}
    groups |= {"slurm_login": ["head"], **{name: ["gpu01"] for name in ("slurm_compute", "a100_nodes", "l40_nodes")}}
    return Site(hosts, "head", groups, names)


@pytest.mark.parametrize("name", VARIABLE_FILES)
def test_example_passes_preflight(name, reader, monkeypatch, tmp_path):
    text = VARIABLE_FILES[name]
    assert re.match(r"# (group|host)_vars/[\w-]+\.yml\n", text), "Name the file in the first line."
    monkeypatch.setenv("HOME", str(reader.home))
    filled = jinja2.Template(text, undefined=jinja2.StrictUndefined).render(reader.variables)
    (tmp_path / "all.yml").write_text(filled)
    variables = DataLoader().load_from_file(str(tmp_path / "all.yml"))
    assert variables.keys() - ROLE_SETTINGS.options.keys() == set()
    assert preflight.check(made_up_cluster(variables, text.startswith("# host_vars"))).blockers == []
