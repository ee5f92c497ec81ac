"""The guide's other scripts run in the tests of containers and of preemption."""

import os
import re
import subprocess

import pytest
from group_site import EXAMPLES, attempt, output, shell
from support import root, wait_until
from user_guide import FOLDER, run_every_example

from lab import hosts, tools
from lab.paths import TOOLS


@pytest.fixture(scope="module")
def venv():
    """The hosts reach no index, so the wheels lie in a folder. PyTorch is the lab's own."""
    wheels = TOOLS / "jupyterlab-wheels"
    if not (wheels / "finished").exists():
        platforms = [f"--platform=manylinux{kind}_x86_64" for kind in ("2014", "_2_17", "_2_26", "_2_28")]
        pip = [os.environ.get("UV", "uv"), "tool", "run", "pip", "download", "--python-version=3.13", *platforms]
        subprocess.run([*pip, "--only-binary=:all:", f"--dest={wheels}", "jupyterlab==4.*"], check=True)
        (wheels / "finished").touch()
    archive = subprocess.check_output(["tar", "--create", "--directory", wheels, "."])
    subprocess.run([*hosts.ssh_command("ctl", "ada"), "mkdir -p wheels && tar -xC wheels"], input=archive, check=True)
    shell("ada", f"PIP_NO_INDEX=1 PIP_FIND_LINKS=~/wheels bash {EXAMPLES}/venv.sh jupyterlab", 900)
    shell("ada", f"ln -sf {tools.PYTORCH_ON_HOSTS}/bin/torchrun venv/bin")


def test_guide_gives_the_policy_and_its_scripts_are_the_files():
    guide = root(f"cat {FOLDER}/guide.md")
    assert re.search(r"course +\| institute \| students +\| 500 GPU-hours a month, 2 running jobs for each user", guide)
    assert re.search(r"high +\| 100 +\| MaxWall=480 min, MaxTRESPerUser=gres/gpu=2 +\| some users", guide)
    assert "A job with --qos=scavenger makes way" in guide
    scripts = dict(re.findall(r"### (\S+)\n\n.*\n\n```bash\n((?s:.*?))\n```", guide))
    assert scripts == {name: root(f"cat {EXAMPLES}/{name}") for name in root(f"ls {EXAMPLES}").split()}
    assert len(scripts) == 7


def test_every_command_runs():
    assert sum("UUID" in text for text in run_every_example("ctl").values()) >= 4


def test_torchrun_on_two_nodes(venv):
    text = output("ada", shell("ada", f"sbatch --parsable {EXAMPLES}/torchrun.sbatch"), "torchrun", 300)
    assert sorted(re.findall(r"rank (\d) counts 2 ranks", text)) == ["0", "1"]


def test_jupyter_through_a_tunnel(venv):
    job = shell("ada", f"sbatch --parsable {EXAMPLES}/jupyter.sbatch")
    wait_until(lambda: "is running at" in attempt("ada", f"cat jupyter-{job}.out").stdout, 180)
    text = shell("ada", f"cat jupyter-{job}.out")
    target, token = re.search(r"-L 8888:(\S+) ada@ctl\n.*token=(\w+)", text).groups()
    *ssh, login = hosts.ssh_command("ctl", "ada")

    def status(query):
        request = f"GET /api/contents{query} HTTP/1.1\r\nHost: localhost:8888\r\n\r\n".encode()
        with subprocess.Popen([*ssh, "-W", target, login], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as tunnel:
            tunnel.stdin.write(request)
            tunnel.stdin.flush()
            answer = tunnel.stdout.readline()
            tunnel.terminate()
        return int(answer.split()[1])

    assert (status(f"?token={token}"), status("")) == (200, 403)
