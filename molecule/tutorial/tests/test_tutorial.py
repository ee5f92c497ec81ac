"""Writes the tutorial's files, types its commands, and looks for the lines that it shows."""

import json
import os
import re
import shutil
import subprocess

from lab import hosts
from lab.paths import REPO, SSH_KEY

BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", (REPO / "docs/tutorial.md").read_text(), re.DOTALL | re.MULTILINE)
LEFT_OUT = shutil.ignore_patterns(".*cache", ".git", ".venv", "__pycache__")


def write_overlay(path):
    """As a plain file, because `make setup` does not install the lab. No other host can be reached."""
    in_lab = {name: {**variables, "ansible_ssh_executable": "ssh"} for name, variables in hosts.overlay().items()}
    path.write_text(json.dumps({"all": {"hosts": in_lab, "vars": {"ansible_ssh_executable": "false"}}}))


def shell_prelude():
    """Points the two programs that reach hosts at the lab."""
    address = hosts.overlay()["head"]["ansible_host"]
    return f"""
        set -e
        ansible-playbook() {{ command ansible-playbook "$@" -i lab.json; }}
        ssh() {{ command ssh {hosts.SSH_OPTIONS} -i {SSH_KEY} -o HostName={address} "$@"; }}
    """


def words(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def is_printed(shown_line, output):
    pattern = ".*".join(map(re.escape, shown_line.split("...")))
    return any(re.fullmatch(pattern, line) for line in words(output))


def test_tutorial_does_what_it_shows(tmp_path):
    clone = shutil.copytree(REPO, tmp_path / "clone", ignore=LEFT_OUT)
    write_overlay(clone / "lab.json")
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("ANSIBLE_", "VIRTUAL_ENV"))}
    # The reader's key is the lab's.
    own_key = {"~/.ssh/id_ed25519.pub": f"{SSH_KEY}.pub"}
    typed = []
    for language, text in BLOCKS:
        if language != "console":
            path = clone / re.search(r"^# (\S+\.\w+)$", text, re.MULTILINE)[1]
            path.parent.mkdir(exist_ok=True)
            path.write_text(re.sub("|".join(own_key), lambda found: own_key[found[0]], text))
            continue
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
            exports = [each for each in typed if each.startswith("export ")]
            script = "\n".join([shell_prelude(), *exports, f"{{ {command}; }} 2>&1"])
            options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
            done = subprocess.run(["bash", "-c", script], cwd=clone, env=environment, check=False, **options)
            print(f"$ {command}\n{done.stdout[-5000:]}")
            assert done.returncode == 0
            assert [line for line in words(shown) if not is_printed(line, done.stdout)] == []
            typed.append(command)
    assert any("sbatch" in command for command in typed)
