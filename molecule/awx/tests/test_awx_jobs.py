"""Every template, run as AWX would: a fresh copy of the last commit, no terminal, no home, and sudo with a password."""

import json
import subprocess
from pathlib import Path
from types import SimpleNamespace

import control_machine
import pytest
import yaml
from awx_templates import JOB_TEMPLATES, WORKFLOWS, questions, workflow_order
from support import SLURM_VERSION, as_user, host, snapshot

from lab import hosts
from lab.paths import REPO, SSH_KEY

CLUSTER = ["ctl", "gpu01"]
SUDO_PASSWORD = "only-in-the-lab"
ANSWERS = {
    "backup_folder": "/var/backups/awx",
    "bundle_dest": "/tmp/bundle",
    "bundle_host": "ctl",
    "burn_in_seconds": "1",
    "common_allow_reboot": "no",
    "common_wait_seconds": "300",
    "fabric_test_percent": "50",
    "health_bandwidth_percent": "50",
    "maintain_batch_size": "2",
    "maintain_cancel": "no",
    "maintain_upgrade": ["driver"],
    "maintain_wait_seconds": "60",
    "mig_strand_jobs": "no",
    "nvidia_driver_replace": "no",
    "remove_nodes": "gpu01",
    "remove_strand_jobs": "no",
    "remove_wait_seconds": "60",
    "repair_reason": "bad fan",
    "repair_return": "no",
    "restore_end_jobs": "no",
    "restore_file": "/etc/hostname",
    "slurm_accept_hardware": "gpu01, gpu02",
    "slurm_accept_job_loss": "900, 901",
    "slurm_build_version": SLURM_VERSION,
    "slurm_preview_text": (REPO / "examples/slurmd-C.txt").read_text(),
    "uninstall_confirm": "no",
    "validate_nccl": "no",
    "validate_user": "demo",
}
# What these jobs must say on this cluster. Other scenarios run their playbooks to the end.
REFUSALS = {
    "gpuhpc adopt": "no other Slurm to adopt",
    "gpuhpc burn-in": "The burn-in needs cuBLAS",
    "gpuhpc failover": "The cluster has one controller",
    "gpuhpc repair": "Name the nodes with --limit",
    "gpuhpc remove": "Slurm needs one node",
    "gpuhpc restore": "is no whole backup",
    "gpuhpc uninstall": "Consent with -e uninstall_confirm=true",
}


@pytest.fixture(scope="module", autouse=True)
def execution_environment():
    definition = yaml.safe_load((REPO / "execution-environment.yml").read_text())["dependencies"]
    control_machine.prepare("control")
    packages = [definition[name]["package_pip"] for name in ("ansible_core", "ansible_runner")]
    control_machine.install_environment("control", "/opt/environment", *packages, *definition["python"])
    control_machine.must(
        "control", "root", "cat > /opt/run_job.py", (Path(__file__).parents[1] / "run_job.py").read_bytes()
    )
    for name in ("ctl", "solo"):
        control_machine.copy_builds(name, "root", "/var/lib/gpuhpc/builds")
    for name in [*CLUSTER, "solo"]:
        host(name).check_output("echo 'admin ALL=(ALL) ALL' > /etc/sudoers.d/admin")
        host(name).check_output("echo %s | chpasswd", f"admin:{SUDO_PASSWORD}")


def launch(name, variables=None, options="", **inventory_variables):
    template = JOB_TEMPLATES[name]
    job = {
        "playbook": template["playbook"],
        "inventory": {
            "all": {
                "vars": inventory_variables,
                "children": ["slurm_controller", "slurm_login", "slurm_compute", "slurm_image"],
            },
            "slurm_controller": {"hosts": ["ctl"]},
            "slurm_login": {"hosts": ["ctl"]},
            "slurm_compute": {"hosts": ["gpu01"]},
            # It shares a kernel with the host that runs Ansible.
            "slurm_image": {"hosts": ["solo"], "vars": {"image_seal_this_machine": True}},
            "_meta": {"hostvars": {each: control_machine.host_variables(each) for each in [*CLUSTER, "solo"]}},
        },
        "variables": {
            "awx_job_slice_count": 1,
            **json.loads(template.get("extra_vars", "{}")),
            **{variable: ANSWERS[variable] for variable in questions(template)},
            **(variables or {}),
        },
        "options": options,
        "user": "admin",
        "sudo_password": SUDO_PASSWORD,
        "ssh_key": SSH_KEY.read_text(),
    }
    command = [*hosts.ssh_command("control", "demo"), "cd / && env --ignore-environment PATH=/usr/bin:/bin"]
    done = subprocess.run(
        [*command, "/opt/environment/bin/python /opt/run_job.py"], input=json.dumps(job).encode(), capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    outcome = SimpleNamespace(**json.loads(done.stdout))
    print(outcome.output[-6000:])
    assert ("deprecat" in outcome.output.lower(), "Skipping plugin" in outcome.output) == (False, False)
    return outcome


def test_blocked_preflight_returns_its_blockers():
    job = launch("gpuhpc preflight", {"cuda_components": "everything"})
    assert job.status == "failed"
    assert job.artifacts["gpuhpc_preflight"]["passed"] is False
    assert job.artifacts["gpuhpc_preflight"]["blockers"] == [
        "ctl, gpu01: cuda_components is 'everything'. Set it to one of minimal, full."
    ]


def test_sliced_job_is_refused():
    job = launch("gpuhpc provision", {"awx_job_slice_count": 2})
    assert (job.status, job.changed) == ("failed", 0)
    assert "slicing" in job.artifacts["gpuhpc_preflight"]["blockers"][0]


def test_workflow_makes_a_cluster_and_returns_artifacts():
    artifacts = {}
    for name in workflow_order(WORKFLOWS["gpuhpc cluster"]):
        # A workflow hands each job the artifacts of those before it, as extra variables.
        job = launch(name, dict(artifacts))
        assert job.status == "successful"
        artifacts.update(job.artifacts)

    choices = artifacts["gpuhpc_preflight"].pop("choices")
    assert "gpu01: keeps the driver that is there (580.178.04)" in choices
    assert artifacts["gpuhpc_preflight"] == {"passed": True, "blockers": [], "warnings": []}
    [node_line] = artifacts["gpuhpc_cluster"]["nodes"]
    assert node_line in host("ctl").file("/etc/slurm/slurm.conf").content_string.splitlines()
    assert "Gres=gpu:l40:1" in node_line
    assert artifacts["gpuhpc_cluster"]["added"] == CLUSTER
    assert artifacts["gpuhpc_validation"]["failed_nodes"] == []
    assert artifacts["gpuhpc_validation"]["nodes"]["gpu01"]["GPUs"]["result"] == "passed"
    assert "NVIDIA L40" in as_user("ctl", "srun --gres=gpu:1 nvidia-smi -L")


def test_second_job_changes_nothing_and_keeps_the_key_to_itself():
    key = host("ctl").check_output("base64 --wrap=0 /etc/munge/munge.key")
    before = snapshot()
    job = launch("gpuhpc provision", options="--diff")
    assert (job.status, job.changed) == ("successful", 0)
    assert sorted(snapshot() ^ before) == []
    assert {host(name).check_output("base64 --wrap=0 /etc/munge/munge.key") for name in CLUSTER} == {key}
    assert key[:40] not in job.events


def test_failed_validation_still_returns_its_table():
    job = launch("gpuhpc validate", {"validate_no_kernel_reason": ""})
    assert job.status == "failed"
    assert job.artifacts["gpuhpc_validation"]["failed_nodes"] == ["gpu01"]


def test_preview_returns_the_files():
    job = launch("gpuhpc preview", slurm_cluster_name="mine")
    assert job.artifacts["gpuhpc_preview"]["slurm.conf"].count("\nNodeName=") == 5
    assert "\nClusterName=mine\n" in job.artifacts["gpuhpc_preview"]["slurm.conf"]


@pytest.mark.parametrize("name", sorted(JOB_TEMPLATES.keys() - workflow_order(WORKFLOWS["gpuhpc cluster"])))
def test_template_outside_the_workflow_runs(name):
    job = launch(name)
    assert job.status == ("failed" if name in REFUSALS else "successful")
    assert REFUSALS.get(name, "PLAY RECAP") in " ".join(job.output.split())
    assert job.artifacts or name in (*REFUSALS, "gpuhpc backup", "gpuhpc bandwidth", "gpuhpc rotate key")
