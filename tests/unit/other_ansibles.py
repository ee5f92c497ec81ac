"""Other releases of ansible-core than the locked one."""

import subprocess
import sys

import yaml
from builders import COLLECTION

from lab import tools

OLDEST = yaml.safe_load((COLLECTION / "meta/runtime.yml").read_text())["requires_ansible"].removeprefix(">=")


def install(release, folder):
    subprocess.run([tools.program("python", "3.11"), "-m", "venv", "--without-pip", folder], check=True)
    arguments = ["--python", folder, "install", "--quiet", "--no-compile", f"ansible-core=={release}"]
    subprocess.run([sys.executable, "-m", "pip", *arguments], check=True)
    return folder / "bin/ansible-playbook"
