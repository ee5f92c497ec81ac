"""Evaluates the roles' variables for a site's hosts, from given facts. No role runs, and no host is reached."""

import json
import os
import subprocess

from builders import COLLECTION, REPO

ROLES = ["slurm_build", "nvidia_driver", "cuda", "mpich", "lmod", "accounting", "health", "mig", "slurm"]


def evaluate(folder, inventory, variables_by_host, expression, role="slurm"):
    """By host. `variables_by_host` has each one's `facts`. Lookups see the files of `role`."""
    for kind in ("templates", "files"):
        (folder / kind).symlink_to(COLLECTION / "roles" / role / kind)
    (folder / "given.json").write_text(json.dumps({"all": {"hosts": variables_by_host}}))
    tasks = [
        {"ansible.builtin.set_fact": {"gpuhpc": "{{ facts }}", "cacheable": True}},
        {"ansible.builtin.debug": {"msg": f"{{{{ {expression} }}}}"}},
    ]
    play = {
        "hosts": list(variables_by_host),
        "gather_facts": False,
        "vars": {"role_path": str(COLLECTION / "roles" / role), "ansible_ssh_executable": "false"},
        "roles": [{"role": f"gpuhpc.cluster.{name}"} for name in ROLES],
        "tasks": [{**task, "tags": ["wanted"]} for task in tasks],
    }
    (folder / "play.yml").write_text(json.dumps([play]))
    command = ["ansible-playbook", "-i", inventory, "-i", folder / "given.json", folder / "play.yml"]
    environment = {**os.environ, "ANSIBLE_CALLBACKS_ENABLED": "tree", "ANSIBLE_CALLBACK_TREE_DIR": str(folder / "out")}
    options = ["--tags=wanted", "--skip-tags=always"]
    done = subprocess.run([*command, *options], cwd=REPO, env=environment, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return {host: json.loads((folder / "out" / host).read_text())["msg"] for host in variables_by_host}
