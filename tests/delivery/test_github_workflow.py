import subprocess

import yaml
from builders import REPO

from lab import tools

WORKFLOW = REPO / ".github/workflows/test.yml"


def test_actionlint_accepts_the_workflow():
    command = [tools.program("actionlint", "1.7"), f"-shellcheck={tools.program('shellcheck', '0')}", WORKFLOW]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_workflow_and_makefile_run_every_scenario():
    scenarios = sorted(path.parent.name for path in REPO.glob("molecule/*/molecule.yml"))
    assert (
        sorted(yaml.safe_load(WORKFLOW.read_text())["jobs"]["molecule"]["strategy"]["matrix"]["scenario"]) == scenarios
    )
    lists = [line.partition(":=")[2] for line in (REPO / "Makefile").read_text().splitlines() if "SCENARIOS :=" in line]
    assert sorted(" ".join(lists).split()) == scenarios


def test_workflow_runs_the_defaults_on_three_systems_with_the_whole_history():
    job = yaml.safe_load(WORKFLOW.read_text())["jobs"]["molecule"]
    images = {each["image"] for each in job["strategy"]["matrix"]["include"] if each.get("defaults")}
    assert images >= {"rockylinux:9", "ubuntu:24.04", "debian:13"}
    assert job["env"]["LAB_DEFAULTS"] == "${{ matrix.defaults }}"
    assert job["steps"][0]["with"] == {"fetch-depth": 0}
    assert "sudo aa-teardown" in [step.get("run") for step in job["steps"]]
