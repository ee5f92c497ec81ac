"""What users type, run for real. None of it logs in to a host or runs a role on this machine."""

import json
import os
import re
import subprocess

import pytest
import yaml
from builders import COLLECTION, REPO, slurmd_output

from lab import sites

ROLES = sorted(path.name for path in (COLLECTION / "roles").iterdir())


def run(*command, **environment):
    done = subprocess.run(
        command,
        cwd=REPO,
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    return done.returncode, done.stdout + done.stderr


def preview(*arguments):
    return run("sh", "scripts/preview.sh", *arguments)


def test_preview_folds_the_example_fleet():
    status, output = preview("examples/slurmd-C.txt")
    names = [line.split()[0] for line in output.splitlines() if line.startswith("NodeName=")]
    assert status == 0
    assert names == [
        f"NodeName={name}" for name in ("gpua[01-02]", "gpub01", "gpuc[01-13]", "gpud[01-03]", "visu[01-02]")
    ]
    assert "\nAutoDetect=nvml\n" in output


def test_preview_takes_a_users_output_and_variables(tmp_path):
    (tmp_path / "my nodes.txt").write_text(slurmd_output(gres="gpu:unknown:1"))
    (tmp_path / "vars.yml").write_text('slurm_reserved_memory_mb: "1000"\nslurm_constrain_cores: "no"\n')
    _, output = preview(str(tmp_path / "my nodes.txt"), str(tmp_path / "vars.yml"))
    assert "RealMemory=63000 Gres=gpu:1\n" in output
    assert "Slurm cannot name this node's GPUs" in output
    assert "\nTaskPlugin=task/cgroup\n" in output


def test_preview_of_output_without_a_node_line_says_so(tmp_path):
    (tmp_path / "out").write_text("slurmd: command not found")
    status, output = preview(str(tmp_path / "out"))
    assert status != 0
    assert "printed no NodeName line" in output


def test_run_without_an_inventory_fails_with_the_fix():
    status, output = run("ansible-playbook", "playbooks/preflight.yml")
    assert status != 0
    assert "The inventory has no hosts. Pass one with -i" in output


def test_overlay_reaches_no_host_outside_the_lab(tmp_path):
    inventories = ("-i", "inventories/localhost", "-i", "inventories/lab")
    status, output = run("ansible", *inventories, "all", "-m", "ping", GPUHPC_CACHE=str(tmp_path))
    assert status != 0
    assert "localhost is not in a running lab" in output


def test_lab_says_why_it_cannot_run_on_a_mac(tmp_path):
    (tmp_path / "uname").write_text("#!/bin/sh\necho Darwin arm64\n")
    (tmp_path / "uname").chmod(0o755)
    status, output = run("sh", "lab/check-machine.sh", PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert status != 0
    assert "this is Darwin arm64" in output
    assert "make preview" in output


@pytest.mark.parametrize("site", ["demo", "single-node", "mixed-fleet"])
def test_lab_has_hardware_for_each_host_of_the_site(site):
    _, output = run("ansible", "-i", f"inventories/{site}", "all", "--list-hosts")
    assert sorted(output.split()[2:]) == sorted(host.name for host in sites.load(site))


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("module", [path.stem for path in COLLECTION.glob("plugins/modules/*.py")]),
        ("filter", ["hostlist", "parse_slurmd_c"]),
    ],
)
def test_ansible_doc_reads_every_plugin(kind, names):
    _, output = run("ansible-doc", "--json", f"--type={kind}", *(f"gpuhpc.cluster.{name}" for name in names))
    assert len([plugin for plugin in json.loads(output).values() if plugin["doc"]["description"]]) == len(names)


def plain_default(value):
    """That of a new cluster, where a running one keeps its own."""
    if kept := re.fullmatch(r"{{ \w+_kept\.\w+ \| default\(('.*'|\d+)\) }}", str(value)):
        return yaml.safe_load(kept[1])
    return None if "{{" in json.dumps(value) else value


@pytest.mark.parametrize("role", ROLES)
def test_argument_spec_states_the_roles_defaults(role):
    """Preflight reads its defaults from the specs."""
    options = yaml.safe_load((COLLECTION / f"roles/{role}/meta/argument_specs.yml").read_text())["argument_specs"][
        "main"
    ]["options"]
    defaults = {}
    for path in COLLECTION.glob(f"roles/{role}/defaults/main.yml"):
        defaults = yaml.safe_load(path.read_text())
    assert {name: option.get("default") for name, option in options.items()} == {
        name: plain_default(value) for name, value in defaults.items()
    }


def test_preview_refuses_a_time_that_yaml_misreads(tmp_path):
    (tmp_path / "vars.yml").write_text("slurm_conf: {OverTimeLimit: 1:00:00}\n")
    status, output = preview("examples/slurmd-C.txt", str(tmp_path / "vars.yml"))
    assert (status != 0, "quote it" in " ".join(output.split())) == (True, True)
